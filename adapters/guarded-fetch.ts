import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { currentGuard } from "../src/core/guard.ts";
import { asFetched } from "../src/core/http.ts";

interface Init {
  method?: string;
  headers?: Record<string, string>;
  /** The adapters send only JSON and forms, which the SDKs have already made into text. */
  body?: unknown;
  signal?: AbortSignal;
}

const CONNECT_MS = 8_000;

function send(url: URL, { method, headers, body, signal }: Init): Promise<IncomingMessage> {
  const guard = currentGuard();
  const secure = url.protocol === "https:";
  return new Promise((resolve, reject) => {
    const request = (secure ? https : http)(url, { method, headers, signal }, resolve);
    request.on("error", (error) => reject(signal?.aborted ? signal.reason : error));
    const write = (): void => {
      try {
        guard?.();
        request.end(body ?? undefined);
      } catch (error) {
        request.destroy(error as Error);
      }
    };
    request.once("socket", (socket) => {
      if (request.reusedSocket || !socket.connecting) return write();
      const slow = Object.assign(new Error("connecting took too long"), {
        code: "ETIMEDOUT",
        syscall: "connect",
      });
      const timer = setTimeout(() => request.destroy(slow), CONNECT_MS).unref();
      socket.once(secure ? "secureConnect" : "connect", () => {
        clearTimeout(timer);
        write();
      });
    });
  });
}

/**
 * The SDKs' transport. It asks the caller's guard with the connection already open, in the same
 * tick as it writes. `fetch` offers no such moment, so a worker that was frozen inside it would
 * still send on waking.
 */
export async function guardedFetch(url: string | URL, init: Init = {}): Promise<Response> {
  return asFetched(await send(new URL(url), init));
}
