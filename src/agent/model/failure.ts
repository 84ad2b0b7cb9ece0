import { messageOf } from "../../core/errors.ts";

/**
 * What to do after a failed call.
 * - `passing`, `stalled`: try again. `slow`, `lasting`: this model will not answer this request.
 * - `overflow`: try with less history. `tools`, `images`: try without them.
 */
export type FailureKind =
  "passing" | "stalled" | "slow" | "lasting" | "overflow" | "tools" | "images";

export class ModelFailure extends Error {
  readonly kind: FailureKind;
  readonly waitMs: number;
  /** The server's own words. They may quote the prompt, so they are treated as message text. */
  readonly detail: string | undefined;

  constructor(kind: FailureKind, message: string, detail?: string, waitMs = 0) {
    super(message);
    this.kind = kind;
    this.detail = detail;
    this.waitMs = waitMs;
  }
}

export interface ApiError {
  status?: number;
  code?: unknown;
  headers?: Headers;
}

const ADVICE: Record<number, string> = {
  401: "check the API key",
  402: "check the account's credit",
  403: "check that the key may use this model",
  404: "check the model's name, and that the base URL ends as the server expects, usually in /v1",
};

const OVERFLOW = /context[ _](length|window|size)|too many tokens|prompt is too long/i;

export function toFailure(error: unknown, withImages: boolean): ModelFailure {
  if (error instanceof ModelFailure) return error;
  const { status, code, headers } = error as ApiError;
  // LangChain adds a link to advice for programmers.
  const detail = messageOf(error).replace(/\s+Troubleshooting URL:.*/s, "");
  const fail = (kind: FailureKind, message: string): ModelFailure =>
    new ModelFailure(kind, message, detail, Number(headers?.get?.("retry-after")) * 1000 || 0);

  if (status !== 429 && OVERFLOW.test(`${code} ${detail}`)) {
    return fail("overflow", "the prompt does not fit the model's context");
  }
  if (status === undefined) return fail("passing", "the server could not be reached, or broke off");
  if (code === "insufficient_quota") return fail("lasting", "the account is out of quota");
  if (status === 400 && /not support tools|enable-auto-tool-choice/i.test(detail)) {
    return fail("tools", "the server does not take tools; turn tool calling on there");
  }
  // Servers word this refusal in many ways, and some call it their own error.
  if (
    withImages &&
    ([400, 413, 415, 422].includes(status) || /image|vision|multimodal/i.test(detail))
  ) {
    return fail("images", "the server does not take images");
  }
  const passing = status >= 500 || [408, 409, 429].includes(status);
  const advice = status < 400 ? "give the base URL that it redirects to" : ADVICE[status];
  const message = `the server answered ${status}${advice ? `; ${advice}` : ""}`;
  return fail(passing ? "passing" : "lasting", message);
}
