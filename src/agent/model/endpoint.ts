import type { IncomingMessage } from "node:http";
import { ChatOpenAICompletions, type OpenAIClient } from "@langchain/openai";
import type { Tokens } from "../../core/journal.ts";
import { firstOf, OVER } from "../../core/signals.ts";
import { clip } from "../../core/text.ts";
import type { Round } from "../history.ts";
import { type ChatMessage, type Prompt, toMessages } from "../prompts.ts";
import type { Draft } from "../state.ts";
import { type Chunk, Chunks } from "./chunks.ts";
import { ModelFailure } from "./failure.ts";
import {
  mayOmitOpeningTag,
  type Reading,
  readText,
  soundsLikeReasoning,
  wholeSentences,
} from "./reasoning.ts";
import { readChunks, type Tap, tappedFetch } from "./transport.ts";

export interface ModelSettings {
  name: string;
  baseUrl: string;
  apiKey?: string;
  /** False for a model that would ignore images without saying so. */
  images?: boolean;
  /** More fields for the request body, such as `temperature`. */
  options?: Record<string, unknown>;
}

export type ToolSpec = OpenAIClient.Chat.ChatCompletionFunctionTool;

export interface Completion extends Round {
  tokens: Tokens;
  /** The model was stopped before it had finished. */
  cutShort: boolean;
  sawImages: boolean;
}

export interface Attempt {
  prompt: Prompt;
  tools: ToolSpec[];
  signal: AbortSignal;
  limitMs: number;
  silenceMs: number;
  draft(draft: Draft): void;
  /** Called if the call fails after the model has begun to write. */
  wasted?(tokens: Tokens): void;
}

/** Far above any real answer. A model that passes it is stuck in a loop. */
const MAX_OUTPUT = 200_000;
const MAX_ANSWER = 24_000;

/** One model on one OpenAI-compatible server. */
export class Endpoint {
  readonly name: string;
  readonly takesImages: boolean;
  readonly #client: ChatOpenAICompletions;
  readonly #apiKey: string | undefined;
  /** Whether its text may open with untagged reasoning, and so cannot be shown as it comes. */
  #untagged: boolean;

  constructor(settings: ModelSettings) {
    this.name = settings.name;
    this.takesImages = settings.images !== false;
    this.#apiKey = settings.apiKey;
    this.#untagged = mayOmitOpeningTag(settings.name);
    // Unlike ChatOpenAI itself, this half of it never switches to OpenAI's own /responses API.
    this.#client = new ChatOpenAICompletions({
      model: settings.name,
      apiKey: settings.apiKey ?? "none",
      configuration: { baseURL: settings.baseUrl, logLevel: "off", fetch: tappedFetch },
      modelKwargs: settings.options,
      maxRetries: 0,
    });
  }

  /** Removes the key from text that the server wrote. */
  scrub(text: string): string {
    return this.#apiKey ? text.replaceAll(this.#apiKey, "[secret]") : text;
  }

  async complete(attempt: Attempt): Promise<Completion> {
    const messages = toMessages(attempt.prompt, this.name);
    const chunks = new Chunks();
    try {
      await this.#stream(messages, attempt, chunks);
      return { ...this.#read(chunks, attempt.prompt), tokens: tokensOf(messages, chunks) };
    } catch (error) {
      if (chunks.size > 0 || chunks.usage) attempt.wasted?.(tokensOf(messages, chunks));
      throw error;
    }
  }

  #read(chunks: Chunks, prompt: Prompt): Omit<Completion, "tokens"> {
    const reading = readText(chunks.text);
    this.#untagged ||= reading.unopened;
    const stopped = ["length", "content_filter"].includes(chunks.finishReason ?? "");
    const cutShort = stopped || reading.answer.length > MAX_ANSWER;

    const { past, current } = prompt;
    const rounds = [...past, current].flatMap((exchange) => exchange.rounds);
    const calls = chunks.calls(rounds.flatMap((round) => round.calls.map((call) => call.id)));
    // Cut off before its closing tag, untagged reasoning would pass for the answer.
    const doubtful = stopped && this.#mayBeReasoning(chunks, reading);
    const text = doubtful ? "" : clip(reading.answer, MAX_ANSWER).trimEnd();
    if (!text && calls.length === 0) throw new ModelFailure("passing", "the model said nothing");

    const { reasoning } = chunks;
    return {
      text,
      calls,
      cutShort,
      sawImages: Boolean(prompt.images?.length),
      ...(reasoning && { reasoning: { model: this.name, text: reasoning } }),
    };
  }

  /**
   * Reads the server's own chunks. LangChain's message classes would complete cut-off arguments,
   * lose calls whose deltas carry no role, and drop the reasoning that must be sent back.
   */
  async #stream(messages: ChatMessage[], attempt: Attempt, chunks: Chunks): Promise<void> {
    const stop = new AbortController();
    const signal = firstOf(attempt.signal, stop.signal);
    signal.throwIfAborted();
    const silence = setTimeout(
      () => stop.abort(new ModelFailure("stalled", "the model went silent")),
      attempt.silenceMs,
    );
    const limit = setTimeout(
      () => stop.abort(new ModelFailure("slow", "the model ran out of time")),
      attempt.limitMs,
    );
    const draft: Draft = () => this.#draft(chunks);
    let last = "";
    const take = (chunk: Chunk): void => {
      const before = chunks.size;
      const added = chunks.add(chunk);
      if (chunks.size > before) silence.refresh();
      if (chunks.size > MAX_OUTPUT) throw new ModelFailure("lasting", "the model did not stop");
      if (/[.!?。！？\n]/.test(last + added)) attempt.draft(draft);
      last = added.at(-1) ?? last;
    };
    try {
      const params = this.#client.invocationParams({ tools: attempt.tools }, { streaming: true });
      const request = { ...params, messages, stream: true as const };
      let body: IncomingMessage | undefined;
      const fetchOptions: Tap = {
        tap(response) {
          body = response;
        },
      };
      await this.#client.completionWithRetry(request, {
        signal,
        fetchOptions: fetchOptions as object,
      });
      if (body) await readChunks(body, take);
      if (!chunks.finishReason) throw new ModelFailure("passing", "the stream ended early");
    } catch (error) {
      // Only the token count follows the finish reason, and the answer can do without it.
      if (!chunks.finishReason) throw signal.aborted ? signal.reason : error;
    } finally {
      clearTimeout(silence);
      clearTimeout(limit);
      stop.abort(OVER);
    }
  }

  #draft(chunks: Chunks): string {
    const reading = readText(chunks.text);
    const hidden = chunks.calling || this.#mayBeReasoning(chunks, reading);
    return hidden ? "" : wholeSentences(reading.answer.slice(0, MAX_ANSWER));
  }

  #mayBeReasoning(chunks: Chunks, { answer, reasoned }: Reading): boolean {
    if (chunks.separatesReasoning || reasoned) return false;
    return this.#untagged || soundsLikeReasoning(answer);
  }
}

function withoutImageData(key: string, value: unknown): unknown {
  return key === "image_url" ? undefined : value;
}

function tokensOf(messages: ChatMessage[], { usage, size }: Chunks): Tokens {
  if (usage) return { input: usage.prompt_tokens ?? 0, output: usage.completion_tokens ?? 0 };
  const sent = JSON.stringify(messages, withoutImageData).length;
  return { input: Math.ceil(sent / 4), output: Math.ceil(size / 4), estimated: true };
}
