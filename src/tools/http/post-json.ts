import { secretsIn } from "../secrets.ts";
import { checkHeaders } from "./headers.ts";
import { send } from "./send.ts";

/** Posts once, and fails as a tool's write does. Nothing in it is read as a template. */
export async function postJson(
  url: string,
  body: object,
  options: { headers?: Record<string, string>; signal: AbortSignal; idempotencyKey: string },
): Promise<void> {
  const given = checkHeaders(options.headers ?? {});
  const headers = {
    "content-type": "application/json",
    ...given,
    "idempotency-key": options.idempotencyKey,
  };
  await send(
    { method: "POST", url: new URL(url), headers, body: JSON.stringify(body) },
    { effect: "write", signal: options.signal, secrets: secretsIn(url, given) },
  );
}
