import { setTimeout as sleep } from "node:timers/promises";
import type { Tokens } from "../../core/journal.ts";
import type { Log } from "../../core/log.ts";
import { clip } from "../../core/text.ts";
import type { Prompt } from "../prompts.ts";
import type { Host } from "../state.ts";
import { type Completion, Endpoint, type ModelSettings, type ToolSpec } from "./endpoint.ts";
import { type FailureKind, ModelFailure, toFailure } from "./failure.ts";

export interface ModelLimits {
  /** For one call with all its retries. */
  deadlineMs: number;
  /** For the wait between one piece of output and the next. */
  silenceMs: number;
}

/** What each failure uses of a model's three tries. A stall has already cost the customer time. */
const TRIES = 3;
const COST: Record<FailureKind, number> = {
  passing: 1,
  stalled: 1.5,
  slow: TRIES,
  lasting: TRIES,
  overflow: 1,
  tools: 1,
  images: 0,
};
/** How much of the time left one try may take while another model has had none. */
const FIRST_SHARE = 2 / 3;
/** How long a model that failed goes behind the other. */
const REST_MS = 30_000;

/** One model's standing within a call. */
interface Candidate {
  endpoint: Endpoint;
  prompt: Prompt;
  tools: ToolSpec[];
  spent: number;
  readyAt: number;
}

function withoutImages(prompt: Prompt): Prompt {
  if (!prompt.images?.length) return prompt;
  return {
    ...prompt,
    images: [],
    context: [...prompt.context, "You cannot see the attached images."],
  };
}

/** The configured model and its fallback, with retries inside a deadline. */
export class Model {
  readonly #endpoints: Endpoint[];
  readonly #limits: ModelLimits;
  readonly #log: Log;
  readonly #restingUntil = new Map<Endpoint, number>();

  constructor(models: ModelSettings[], limits: ModelLimits, log: Log) {
    this.#endpoints = models.map((settings) => new Endpoint(settings));
    this.#limits = limits;
    this.#log = log;
  }

  /** Resolves to undefined when no model answered in time. Rejects only if the host gave up. */
  async complete(
    prompt: Prompt,
    tools: ToolSpec[],
    host: Pick<Host, "signal" | "draft" | "record">,
  ): Promise<Completion | undefined> {
    const deadline = Date.now() + this.#limits.deadlineMs;
    const candidates = this.#inOrder().map(
      (endpoint): Candidate => ({
        endpoint,
        prompt: endpoint.takesImages ? prompt : withoutImages(prompt),
        tools,
        spent: 0,
        readyAt: 0,
      }),
    );
    while (Date.now() < deadline) {
      const [next, other] = candidates
        .filter(({ spent, readyAt }) => spent < TRIES && readyAt < deadline)
        .sort((a, b) => a.readyAt - b.readyAt);
      if (!next) break;
      const wait = next.readyAt - Date.now();
      if (wait > 0) await sleep(wait, undefined, { signal: host.signal });

      const started = Date.now();
      const limitMs = (deadline - started) * (other?.spent === 0 ? FIRST_SHARE : 1);
      const { signal, draft } = host;
      const paid: { tokens?: Tokens } = {};
      const wasted = (tokens: Tokens): void => {
        paid.tokens = tokens;
      };
      const result = await next.endpoint
        .complete({ ...next, signal, draft, wasted, limitMs, silenceMs: this.#limits.silenceMs })
        .catch((error) => toFailure(error, Boolean(next.prompt.images?.length)));
      signal.throwIfAborted();
      const model = next.endpoint.name;
      const ms = Date.now() - started;
      if (!(result instanceof ModelFailure)) {
        const calls = result.calls.map((call) => call.name);
        await host.record({ type: "model", model, ms, tokens: result.tokens, calls });
        return result;
      }
      draft(undefined);
      const text = result.detail && clip(next.endpoint.scrub(result.detail), 300);
      this.#log.warn({ model, error: result.message, text }, "A model call failed");
      const cause = text ? `${result.message}: ${text}` : result.message;
      await host.record({ type: "model-failure", model, ms, cause, ...paid });
      this.#learn(next, result);
    }
    return undefined;
  }

  #inOrder(): Endpoint[] {
    const resting = (endpoint: Endpoint): number =>
      Number((this.#restingUntil.get(endpoint) ?? 0) > Date.now());
    return this.#endpoints.toSorted((a, b) => resting(a) - resting(b));
  }

  #learn(candidate: Candidate, failure: ModelFailure): void {
    candidate.spent += COST[failure.kind];
    if (failure.kind === "tools") {
      candidate.tools = [];
    } else if (failure.kind === "images") {
      candidate.prompt = withoutImages(candidate.prompt);
    } else if (failure.kind === "overflow") {
      const { past } = candidate.prompt;
      if (past.length === 0) candidate.spent = TRIES;
      const keep = candidate.spent > 1 ? 0 : Math.floor(past.length / 3);
      candidate.prompt = { ...candidate.prompt, past: past.slice(past.length - keep) };
    } else {
      const backoff = 300 * candidate.spent * (1 + Math.random());
      candidate.readyAt = Date.now() + Math.max(failure.waitMs, backoff);
      if (failure.kind !== "lasting") {
        this.#restingUntil.set(candidate.endpoint, Date.now() + REST_MS);
      }
    }
  }
}
