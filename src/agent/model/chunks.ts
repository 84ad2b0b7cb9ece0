import { randomBytes } from "node:crypto";
import type { OpenAIClient } from "@langchain/openai";
import type { Call } from "../history.ts";

export type Chunk = OpenAIClient.Chat.ChatCompletionChunk;
type CallDelta = OpenAIClient.Chat.ChatCompletionChunk.Choice.Delta.ToolCall;

/** Gathers a streamed completion, allowing for the ways in which compatible servers differ. */
export class Chunks {
  text = "";
  /** From `reasoning_content`, which must go back to the server with a tool loop. */
  reasoning = "";
  /** The server sends reasoning in a field of its own, so the text holds none. */
  separatesReasoning = false;
  finishReason: string | undefined;
  usage: OpenAIClient.CompletionUsage | undefined;
  /** Characters received in all. */
  size = 0;
  readonly #calls: Call[] = [];
  readonly #byIndex = new Map<number | undefined, Call>();

  /** Returns the text that this chunk added. */
  add(chunk: Chunk): string {
    this.usage = chunk.usage ?? this.usage;
    const choice = chunk.choices?.[0];
    this.finishReason = choice?.finish_reason || this.finishReason;
    const delta: Chunk["choices"][0]["delta"] & { reasoning_content?: string; reasoning?: string } =
      choice?.delta ?? {};
    const text = typeof delta.content === "string" ? delta.content : "";
    const reasoning = delta.reasoning_content || delta.reasoning || "";
    this.text += text;
    this.reasoning += delta.reasoning_content ?? "";
    this.separatesReasoning ||= reasoning !== "";
    this.size += text.length + reasoning.length;
    for (const call of delta.tool_calls ?? []) this.#addCall(call);
    return text;
  }

  get calling(): boolean {
    return this.#calls.length > 0;
  }

  /** The calls, each with an id that is its own among them and `taken`. */
  calls(taken: Iterable<string>): Call[] {
    const ids = new Set(taken);
    return this.#calls.map((call) => {
      // Nine letters and digits suit the strictest server.
      const id = call.id && !ids.has(call.id) ? call.id : randomBytes(5).toString("hex").slice(1);
      ids.add(id);
      return { ...call, id };
    });
  }

  #addCall(delta: CallDelta): void {
    const { name, arguments: given = "" } = delta.function ?? {};
    const args = typeof given === "string" ? given : given === null ? "" : JSON.stringify(given);
    let call = this.#byIndex.get(delta.index);
    // Some servers give every call the same index, or none. A name then starts the next call.
    const repeats = delta.id ? delta.id === call?.id : name === call?.name && !args.startsWith("{");
    if (!call || (name && call.name && !repeats && (delta.id || call.args))) {
      call = { id: "", name: "", args: "" };
      this.#calls.push(call);
      this.#byIndex.set(delta.index, call);
    }
    call.id ||= delta.id ?? "";
    call.name ||= name ?? "";
    call.args += args;
    this.size += args.length + 1;
  }
}
