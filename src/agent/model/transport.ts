import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { buffer } from "node:stream/consumers";
import { createParser } from "eventsource-parser";

/** Passed to `tappedFetch` through the client's `fetchOptions`. */
export interface Tap {
  tap(body: IncomingMessage): void;
}

/**
 * The model client's `fetch`. A refusal goes back to the client, which words it. A stream goes to
 * `tap` instead, because the client's own reading of it costs several promises for each token.
 */
export async function tappedFetch(
  url: string | URL | Request,
  init: RequestInit & Partial<Tap> = {},
): Promise<Response> {
  const { method, signal } = init;
  const headers = Object.fromEntries(init.headers as Headers);
  const address = new URL(String(url));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const send = address.protocol === "https:" ? https : http;
    send(address, { method, headers, signal: signal ?? undefined }, resolve)
      .on("error", reject)
      .end(init.body);
  });
  const status = response.statusCode ?? 0;
  if (status < 300) {
    init.tap?.(response);
    return new Response();
  }
  const body = await buffer(response);
  const fields = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  return new Response(body.length > 0 ? body : null, { status, headers: fields });
}

/** No chunk is near this long, so a server that passes it is not sending chunks. */
const MAX_EVENT = 2_000_000;

/** Gives `take` each chunk of a streamed completion. Fails if the stream or `take` does. */
export function readChunks<Chunk>(
  body: IncomingMessage,
  take: (chunk: Chunk) => void,
): Promise<void> {
  const parser = createParser({
    maxBufferSize: MAX_EVENT,
    onEvent({ data }) {
      if (data.startsWith("[DONE]")) return;
      const chunk = JSON.parse(data);
      const { error } = chunk;
      if (error) {
        throw Object.assign(new Error(error.message ?? JSON.stringify(error)), {
          code: error.code,
        });
      }
      take(chunk);
    },
  });
  return new Promise((resolve, reject) => {
    const feed = (text: string): void => {
      try {
        parser.feed(text);
      } catch (error) {
        reject(error);
        body.destroy();
      }
    };
    // The stream may have broken before it was handed over.
    if (body.destroyed) reject(new Error("the connection was closed"));
    body.setEncoding("utf8").on("data", feed).on("error", reject);
    body.on("end", () => {
      // Some servers leave the blank line off their last event.
      feed("\n\n");
      resolve();
    });
  });
}
