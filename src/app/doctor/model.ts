import { z } from "zod";
import type { Round } from "../../agent/history.ts";
import {
  type Completion,
  Endpoint,
  type ModelSettings,
  type ToolSpec,
} from "../../agent/model/endpoint.ts";
import { toFailure } from "../../agent/model/failure.ts";
import { type Finding, failed, ok, warning } from "../../core/finding.ts";
import type { Config } from "../config/load.ts";
import { explainModelError, type ModelKey, TURN_TOOLS_ON } from "./model-errors.ts";

const ORDER = "A-1042";
/** In no prompt, so an answer that holds it came from the tool's result. */
const TRACKING = "ZX73914";
const SYSTEM = "You are a support agent. Use your tools to look things up, and answer briefly.";
const QUESTION = `Call look_up_order for order ${ORDER}, then tell me its tracking number.`;

/** Made up for this check. None of the operator's tools is offered. */
const TOOL: ToolSpec = {
  type: "function",
  function: {
    name: "look_up_order",
    description: "Look up an order's tracking number.",
    parameters: { type: "object", properties: { order: { type: "string" } }, required: ["order"] },
  },
};

function isWellFormed({ name, args }: Round["calls"][number]): boolean {
  try {
    z.object({ order: z.string() }).parse(JSON.parse(args));
    return name === TOOL.function.name;
  } catch {
    return false;
  }
}

/** Plays one turn with a tool round, through the client that the bot uses. */
export async function* checkModel(
  settings: ModelSettings,
  key: ModelKey,
  limits: Config["limits"],
  signal: AbortSignal,
): AsyncIterable<Finding> {
  const endpoint = new Endpoint(settings);
  const { name } = settings;
  const once = (rounds: Round[]): Promise<Completion> =>
    endpoint.complete({
      prompt: {
        system: SYSTEM,
        past: [],
        current: { turn: 0, question: QUESTION, rounds },
        context: [],
      },
      tools: [TOOL],
      signal,
      limitMs: limits.modelSeconds * 1000,
      silenceMs: limits.modelSilenceSeconds * 1000,
      draft() {},
    });
  // The bot would try again too.
  const ask = (rounds: Round[]): Promise<Completion> =>
    once(rounds).catch((error) => {
      if (toFailure(error, false).kind !== "passing") throw error;
      return once(rounds);
    });

  try {
    let first = await ask([]);
    yield ok(`${name} at ${new URL(settings.baseUrl).host} answers as a stream.`);
    // A sound model may miss once.
    if (!first.calls.some(isWellFormed)) first = await ask([]);
    if (!first.calls.some(isWellFormed)) {
      yield toolFault(name, key, first);
      return;
    }
    const calls = first.calls.map((call) => ({ ...call, result: `Tracking number: ${TRACKING}` }));
    const { text } = await ask([{ ...first, calls }]);
    yield text.includes(TRACKING)
      ? ok(`${name} calls a tool when asked, and uses its result.`)
      : warning(
          `${name} calls a tool when asked, but did not answer from its result.`,
          "Check that the server's chat template passes on tool results, or choose a stronger model.",
        );
  } catch (error) {
    yield await explainModelError(error, settings, key, signal);
  }
}

function toolFault(name: string, key: ModelKey, { calls, cutShort }: Completion): Finding {
  if (cutShort) {
    const fix = `Raise the token limit under ${key}.options, or on the server.`;
    return failed(`${name} was cut off before it had called a tool.`, fix);
  }
  const fault = calls.length > 0 ? "wrote a malformed tool call" : "did not call a tool when asked";
  return failed(`${name} ${fault}, so it cannot act or bring in staff.`, TURN_TOOLS_ON);
}
