import type { Reply } from "../../core/journal.ts";
import { isGreeting, isThanks } from "../../core/words.ts";
import { staysInside } from "../../tools/canned.ts";
import type { InnerTool } from "../../tools/tool.ts";
import { type Grounded, type Grounds, grounder } from "../citations/ground.ts";
import { sourceList } from "../citations/sources.ts";
import type { ClaimCheck } from "../claim-check.ts";
import { describeFiles, notesOn } from "../files.ts";
import { toCited, windowOf } from "../history.ts";
import type { Completion, ToolSpec } from "../model/endpoint.ts";
import type { Model } from "../model/model.ts";
import { passageReply } from "../passage-reply.ts";
import { describePassages, type Prompt, tagged } from "../prompts.ts";
import type { Host, Node, State, Update } from "../state.ts";

export interface AgentNodeOptions {
  model: Model | undefined;
  system: string;
  instructions: string;
  tools: InnerTool[];
  modelCalls: number;
  check: ClaimCheck;
}

/** For models that say so and forget the mark. */
const ADMITS_NO_ANSWER =
  /\b(?:could ?n[o']t|can ?n?[o']t|unable to|did ?n[o']t) find (?:any|an answer|information|that in)|\b(?:do ?n[o']t have (?:any |that |enough )?information|articles do ?n[o']t)|(?:没有?|未能?)找到(?:相关|有关|关于)|没有相关(?:信息|内容)/i;

function specOf({ name, description, schema }: InnerTool): ToolSpec {
  return { type: "function", function: { name, description, parameters: schema } };
}

function promptFor(state: State, host: Host, system: string, last: boolean): Prompt {
  const { request, past = [], current, passages } = state;
  const context = [`Today is ${new Date().toISOString().slice(0, 10)} (UTC).`];
  if (request.summary?.text) context.push(tagged("summary", request.summary.text));
  context.push(...describePassages(passages, 0), ...describeFiles(host.files));
  for (const { tool, args } of host.pending) {
    context.push(tagged("earlier", `Waiting for approval, so not done yet: ${tool} ${args}`));
  }
  const closing = last && current.rounds.length > 0;
  return {
    system: closing
      ? `${system}\n\nNo more tools can be called. Answer with what you have.`
      : system,
    past: windowOf(past, current),
    current,
    context,
    images: host.files.flatMap(({ image }) => image ?? []),
  };
}

/** Earlier turns' passages are left out, since their article may have been deleted since. */
function groundsOf(
  { past = [], current, passages, found }: State,
  host: Host,
  instructions: string,
): Grounds {
  const texts = [...past, current].flatMap(({ question, earlier = "", rounds }) => [
    question,
    earlier,
    ...rounds.flatMap(({ calls }) =>
      calls.flatMap(({ result = "" }) => (/^Error:|<passage/.test(result) ? [] : result)),
    ),
  ]);
  const files = host.files.map(({ text = "" }) => text);
  return { passages: [...passages, ...found], texts: [instructions, ...texts, ...files] };
}

/** `answer` is what the model will remember having said. */
function finish(state: State, reply: Reply, notes: string[], answer = reply.text): Update {
  const text = [reply.text, ...notes].filter(Boolean).join("\n\n");
  return {
    reply: { ...reply, text, own: reply.text.length },
    current: { ...state.current, answer },
  };
}

function searchOnly(state: State, { words, files }: Host): Update {
  const { passages, request } = state;
  const notes = notesOn(files, false, words);
  if (!request.query && !request.earlier && !files.some(({ text }) => text)) {
    return finish(state, { text: "", outcome: "notice" }, notes, words.greeting);
  }
  if (isGreeting(request.query))
    return finish(state, { text: words.greeting, outcome: "notice" }, notes);
  if (isThanks(request.query))
    return finish(state, { text: words.welcome, outcome: "notice" }, notes);
  if (passages.length === 0) {
    const reply = { text: words.searchOnlyNothing, outcome: "not-found" } as const;
    return finish(state, reply, [...notes, words.offerPerson]);
  }
  return finish(
    state,
    { ...passageReply(passages, words.searchOnly, words), outcome: "search-only" },
    notes,
  );
}

function apology(state: State, { words, files }: Host): Update {
  const passages = state.passages.length > 0 ? state.passages : state.found;
  const content =
    passages.length > 0
      ? passageReply(passages, words.apology, words)
      : { text: words.apologyNothing };
  return finish(
    state,
    { ...content, outcome: "apology" },
    notesOn(files, false, words),
    words.apologyNothing,
  );
}

function answer(
  state: State,
  { words, files }: Host,
  completion: Completion,
  grounded: Grounded,
  lookedUp: boolean,
): Update {
  const { cited, plain } = grounded;
  const notFound =
    grounded.notFound ||
    !plain ||
    (cited.length === 0 && !lookedUp && ADMITS_NO_ANSWER.test(plain.replaceAll("’", "'")));
  const sources = [...new Set(cited.map(({ source }) => source))];
  const reply: Reply = {
    text: grounded.text || words.notFound,
    outcome: notFound ? "not-found" : "answered",
    ...(sources.length > 0 && { sources }),
  };
  const notes = [
    completion.cutShort ? words.cutShort : "",
    ...notesOn(files, completion.sawImages, words),
    notFound ? words.offerPerson : "",
    sourceList(cited, words),
  ];
  const current = { ...state.current, cited: cited.slice(0, 2).map(toCited) };
  return {
    ...finish({ ...state, current }, reply, notes, plain || words.notFound),
    verdict: "unchecked",
  };
}

/** Calls the model, and ends with either a round of tool calls or the turn's reply. */
export function agentNode({
  model,
  system,
  instructions,
  tools,
  modelCalls,
  check,
}: AgentNodeOptions): Node {
  const specs = {
    private: tools.map(specOf),
    shared: tools.filter((tool) => !tool.private).map(specOf),
  };
  const needApproval = new Set(
    tools.filter(({ approval }) => approval !== "none").map(({ name }) => name),
  );
  const operators = new Set(
    tools.filter((tool) => !tool.builtIn && !staysInside(tool)).map(({ name }) => name),
  );
  return async (state, host) => {
    if (!model) return searchOnly(state, host);
    const used = state.calls + 1;
    const last = used >= modelCalls;
    const ground = grounder(groundsOf(state, host, instructions), host.words);
    const fitToShow = (text: string | undefined): string | undefined => {
      const draft = text && ground(text).plain;
      // What has been shown stays until the whole reply is judged.
      return !draft || check.mayShow(draft, state, host) ? draft : undefined;
    };
    const done = host.begin("thinking");
    const completion = await model.complete(
      promptFor(state, host, system, last),
      last ? [] : specs[host.asker.private ? "private" : "shared"],
      {
        ...host,
        draft: (written) => host.draft(written && (() => fitToShow(written()))),
      },
    );
    done();

    if (completion?.calls.length === 0) {
      // "I couldn't find any unpaid invoices" is then an answer.
      const lookedUp = state.current.rounds.some(({ calls }) =>
        calls.some(({ name, ok }) => ok && operators.has(name)),
      );
      return { ...answer(state, host, completion, ground(completion.text), lookedUp), calls: used };
    }
    host.draft(undefined);
    if (!completion || last) return apology(state, host);
    const { text, calls, reasoning } = completion;
    const cleared = !calls.some(({ name }) => needApproval.has(name));
    const rounds = [...state.current.rounds, { text, calls, reasoning, cleared }];
    return { current: { ...state.current, rounds }, calls: used };
  };
}
