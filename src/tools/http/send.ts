import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { currentGuard } from "../../core/guard.ts";
import { badStatus, NotSent, unanswered } from "../failure.ts";
import type { Secrets } from "../secrets.ts";
import type { Tool } from "../tool.ts";

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

interface Options {
  effect: Tool["effect"];
  signal: AbortSignal;
  secrets: Secrets;
}

const MAX_BYTES = 64 * 1024;
const BODY_SILENCE_MS = 5_000;

/** `fetch` cannot say whether a failed request had left, and that decides a write's outcome. */
function open(request: HttpRequest, { effect, signal }: Options): Promise<IncomingMessage> {
  const { method, url, body } = request;
  const headers = {
    accept: "application/json, */*;q=0.5",
    "accept-encoding": "identity",
    "user-agent": "Deskhand",
    ...request.headers,
    ...(body !== undefined && { "content-length": Buffer.byteLength(body) }),
  };
  const [client, ready] = url.protocol === "https:" ? [https, "secureConnect"] : [http, "connect"];
  const guard = currentGuard();
  return new Promise((resolve, reject) => {
    let sent = false;
    // A new connection each time: a kept one that the server had just closed would leave doubt.
    const outgoing = client.request(url, { method, headers, signal, agent: false }, resolve);
    const fail = (error?: NodeJS.ErrnoException): void => {
      // Only the code, since a message may quote the address.
      const why = signal.aborted ? "out of time" : (error?.code ?? "connection closed");
      if (sent) reject(unanswered(effect, `the request was sent, but no answer came (${why}).`));
      else reject(new NotSent("the service", why));
    };
    outgoing.on("error", fail).on("close", fail);
    outgoing.on("socket", (socket) =>
      socket.once(ready, () => {
        try {
          guard?.();
          sent = true;
          outgoing.end(body);
        } catch (error) {
          reject(error);
          outgoing.destroy();
        }
      }),
    );
  });
}

function decode(bytes: Buffer, type = ""): string {
  let text: string;
  try {
    // Unless it streams, Node 20 reads the quotes and dashes of Windows-1252 as control codes.
    text = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(bytes, { stream: true });
  } catch {
    // An unknown charset must not fail a call that has been made.
    text = bytes.toString();
  }
  return text.includes("\0") ? "(The reply is not text.)" : text;
}

/** Never fails: by now the status has said what happened. */
async function read(response: IncomingMessage): Promise<{ text: string; whole: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  let whole = true;
  try {
    for await (const chunk of response) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) break;
    }
  } catch {
    whole = false;
  }
  const bytes = Buffer.concat(chunks, Math.min(size, MAX_BYTES));
  const text = decode(bytes, response.headers["content-type"]);
  return { text, whole: whole && size <= MAX_BYTES };
}

/** Sends a request once, and gives the text of a 2xx reply. */
export async function send(request: HttpRequest, options: Options): Promise<string> {
  const { effect, signal, secrets } = options;
  signal.throwIfAborted();
  const response = await open(request, options);
  // A stalled body must not run out the call's time, and so turn a known outcome into doubt.
  if (effect === "write") response.setTimeout(BODY_SILENCE_MS, () => response.destroy());
  const { text, whole } = await read(response);
  const status = response.statusCode ?? 0;
  if (status < 200 || status > 299) throw badStatus(effect, status, secrets.fromError(text));
  const result = secrets.fromResult(text).trim();
  if (!whole) return `Succeeded (HTTP ${status}). Only the start of the reply was read:\n${result}`;
  return result || `Succeeded (HTTP ${status}), with an empty reply.`;
}
