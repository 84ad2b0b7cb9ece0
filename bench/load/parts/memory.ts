import { megabytes, printTable } from "../figures.ts";
import { onStages } from "../stage.ts";

const TURNS = 50_000;
const STEP = 5_000;

/** Conversations of five turns each, so that both new ones and history are met. */
export async function memory() {
  const rows = [];
  await onStages([{}], async ([{ people, processes, slack, settle }]) => {
    for (let turns = STEP; turns <= TURNS; turns += STEP) {
      await people.keepBusy(STEP, { atOnce: 20, each: 5 });
      await settle();
      slack.calls.length = 0;
      const { heapUsed, rss } = await processes[0].ask("usage", { collect: true });
      rows.push([turns, `${(heapUsed / 1e6).toFixed(1)} MB`, megabytes(rss)]);
      console.error(`${rows.at(-1).join(", ")}`);
    }
  });
  printTable("Memory, after collecting garbage", [["turns", "heap", "resident"], ...rows]);
}
