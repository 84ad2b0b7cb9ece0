import { existsSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import type { Readable, Writable } from "node:stream";
import { SetupError } from "../../core/errors.ts";
import { httpUrl } from "../config/fields.ts";

/** What `init` is told, by flag or at the terminal. */
export interface Answers {
  name?: string;
  knowledge?: string;
  baseUrl?: string;
  model?: string;
}

interface Question {
  flag: string;
  prompt: string;
  /** What to do about an answer that cannot be used. */
  fault(answer: string): string | false;
}

export function isAddress(text: string): boolean {
  return httpUrl.safeParse(text).success;
}

/** `.env` has no escapes, so a value cannot hold the quote that is put around it. */
const quoteFault = (answer: string): string | false =>
  answer.includes("'") && "Leave out the ' character.";

const QUESTIONS: Record<keyof Answers, Question> = {
  name: { flag: "--name", prompt: "What is the bot called? [Support]", fault: () => false },
  knowledge: {
    flag: "--knowledge",
    prompt: "Which folder or help site holds your articles? [none yet]",
    fault: (answer) =>
      !isAddress(answer) &&
      !existsSync(answer) &&
      "Give a folder or file that exists, or an address that starts with https://.",
  },
  baseUrl: {
    flag: "--base-url",
    prompt: "Which model server? Ollama's is http://127.0.0.1:11434/v1 [OpenAI]",
    fault: (answer) =>
      isAddress(answer) ? quoteFault(answer) : "Start it with http:// or https://.",
  },
  model: { flag: "--model", prompt: "Which model on that server?", fault: quoteFault },
};

export function flagOf(key: keyof Answers): string {
  return QUESTIONS[key].flag;
}

/** One line, without control characters or the private ones that the config loader uses. */
function tidy(typed: string): string {
  return typed.replace(/[\p{Cc}\p{Co}\u2028\u2029]+/gu, " ").trim();
}

export function fromFlags(flags: Answers): Answers {
  const answers: Answers = {};
  for (const key of Object.keys(QUESTIONS) as (keyof Answers)[]) {
    const answer = tidy(flags[key] ?? "");
    if (!answer) continue;
    const fix = QUESTIONS[key].fault(answer);
    if (fix) throw new SetupError(`${flagOf(key)} cannot be "${answer}".`, fix);
    answers[key] = answer;
  }
  return answers;
}

/** Asks at the terminal for those of `wanted` that are not given. Enter takes the default. */
export async function askFor(
  wanted: (keyof Answers)[],
  given: Answers,
  { input, output }: { input: Readable; output: Writable },
): Promise<Answers> {
  const terminal = createInterface({ input, output });
  // Unlike `question`, this keeps lines that are pasted ahead, and ends on Ctrl-C or Ctrl-D.
  const lines = terminal[Symbol.asyncIterator]();
  // Such lines outlast the input, and by then Node 24 refuses to prompt.
  let open = true;
  terminal.once("close", () => {
    open = false;
  });

  async function ask({ prompt, fault }: Question): Promise<string | undefined> {
    terminal.setPrompt(`${prompt} `);
    for (;;) {
      if (open) terminal.prompt();
      else output.write(terminal.getPrompt());
      const { done, value } = await lines.next();
      if (done) throw new SetupError("\nNothing was written.", "Add --yes to take the defaults.");
      const answer = tidy(value);
      const fix = answer && fault(answer);
      if (!fix) return answer || undefined;
      output.write(`${fix}\n`);
    }
  }

  const answers = { ...given };
  try {
    for (const key of wanted) {
      // OpenAI's model has a default.
      if (key !== "model" || answers.baseUrl) answers[key] ??= await ask(QUESTIONS[key]);
    }
  } finally {
    terminal.close();
  }
  return answers;
}
