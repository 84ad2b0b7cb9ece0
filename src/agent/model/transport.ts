import { request as http, type IncomingMessage, type RequestOptions } from "node:http";
import { request as https } from "node:https";
import { createParser } from "eventsource-parser";
import { asFetched } from "../../core/http.ts";

/** Passed to `tappedFetch` through the client's `fetchOptions`. */
export interface Tap {
  tap(body: IncomingMessage): void;
}

/**
 * A server may close a kept connection just as it is used. That says nothing about the model, so
 * the request goes once more without counting as a failure.
 */
function send(
  url: URL,
  options: RequestOptions,
  body: unknown,
  again = true,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let answered = false;
    const request = (url.protocol === "https:" ? https : http)(url, options, (response) => {
      answered = true;
      resolve(response);
    });
    request.on("error", (error: NodeJS.ErrnoException) => {
      const stale = request.reusedSocket && ["ECONNRESET", "EPIPE"].includes(error.code ?? "");
      if (stale && again && !answered) resolve(send(url, options, body, false));
      else reject(error);
    });
    request.end(body);
  });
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
  // Nothing here decompresses, and without this header a server is free to compress.
  const headers = { ...Object.fromEntries(init.headers as Headers), "accept-encoding": "identity" };
  const options = { method, headers, signal: signal ?? undefined };
  const response = await send(new URL(String(url)), options, init.body);
  if ((response.statusCode ?? 0) >= 300) return asFetched(response);
  init.tap?.(response);
  return new Response();
}

/** No chunk is near this long, so a server that passes it is not sending chunks. */
const MAX_EVENT = 2_000_000;
/** The wait for a stream's end after its last event. One that ends leaves its connection for reuse. */
const LINGER_MS = 500;

/** Gives `take` each chunk of a streamed completion. Fails if the stream or `take` does. */
export function readChunks<Chunk>(
  body: IncomingMessage,
  take: (chunk: Chunk) => void,
): Promise<void> {
  let lingering: NodeJS.Timeout | undefined;
  const parser = createParser({
    maxBufferSize: MAX_EVENT,
    onEvent({ data }) {
      if (data.startsWith("[DONE]")) lingering ??= setTimeout(() => body.destroy(), LINGER_MS);
      if (lingering) return;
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
        // A destroyed stream still gives what it had read, which could pass for the answer's end.
        body.off("data", feed).destroy();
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
    body.on("close", () => {
      clearTimeout(lingering);
      resolve();
    });
  });
}
