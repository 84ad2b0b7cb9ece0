import type { EntryOf, JournalEntry } from "./journal.ts";

/**
 * Tool calls in the rounds and the order that the model made them, each once. The journal has them
 * as they ended, and again if their round was resumed.
 */
export function toolRounds(entries: JournalEntry[]): EntryOf<"tool">[][] {
  const rounds: EntryOf<"tool">[][] = [];
  let round: EntryOf<"tool">[] = [];
  let turn: number | undefined;
  for (const entry of entries) {
    if (entry.type !== "model" && entry.type !== "tool") continue;
    // An approved round runs in a later turn than the model call that made it.
    if (entry.type === "model" || entry.turn !== turn) {
      round = [];
      rounds.push(round);
    }
    turn = entry.turn;
    if (entry.type === "tool") round[entry.place] = entry;
  }
  return rounds.map((calls) => calls.filter(Boolean)).filter((calls) => calls.length > 0);
}
