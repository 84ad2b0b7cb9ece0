import { printTable } from "../figures.ts";
import { onStages } from "../stage.ts";

const QUESTIONS = [
  "How do I get my money back?",
  "I forgot my password.",
  "Do you ship to Germany?",
  "How much does the Team plan cost?",
  "How do I rotate an API key?",
];

/** A request in the order in which providers cache it: the tools, and then the messages. */
const promptOf = ({ tools, messages }) => JSON.stringify([tools, ...messages]);

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Questions that need no tool: what they cost in calls, and how much a provider could cache. */
export async function prompts() {
  const rows = await onStages([{}], async ([{ people, model, settle }]) => {
    const sent: string[] = [];
    const { onCall } = model;
    model.onCall = (call) => {
      sent.push(promptOf(call.body));
      onCall(call);
    };
    const rows = [];
    const user = people.newcomer();
    await people.ask({ question: (turn) => `Is there a warranty? FW-${turn} (no lookup)` });
    for (const [index, text] of QUESTIONS.entries()) {
      const question = (turn) => `${text} FW-${turn} (no lookup)`;
      const { modelCalls } = await people.ask({ user, question });
      rows.push([index + 1, modelCalls, sent.at(-1).length, sharedStart(...sent.slice(-2))]);
    }
    await settle();
    return rows;
  });
  printTable("A conversation of questions that the articles answer, after someone else's", [
    ["turn", "model calls", "characters sent", "of which start as the last call did"],
    ...rows,
  ]);
}
