import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";

/** Reads a node:http response whole, for an SDK that expects it from `fetch`. */
export async function asFetched(response: IncomingMessage): Promise<Response> {
  const body = await buffer(response);
  const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  return new Response(body.length > 0 ? body : null, { status: response.statusCode, headers });
}
