import { megabytes, percentile, printTable } from "../figures.ts";
import { onStages } from "../stage.ts";

const SIZE = 1_000;

async function crowdInto(split: boolean) {
  return onStages([{ split }], async ([{ people, model, processes, settle }]) => {
    await people.keepBusy(300);
    model.callMs = 2_000;
    // All arrive before the first has had its two model calls.
    const timings = await people.arrive(SIZE, SIZE / 4);
    await settle();
    const usages = await Promise.all(processes.map((subject) => subject.ask("usage")));
    return [
      split ? "a gateway and a worker" : "one process",
      people.counts.mostInFlight,
      timings.length,
      percentile(
        timings.map(({ ackMs }) => ackMs),
        0.99,
      ).toFixed(0),
      (Math.max(...timings.map(({ ms }) => ms)) / 1_000).toFixed(1),
      usages.map(({ peak }) => megabytes(peak)).join(" and "),
    ];
  });
}

export async function crowd() {
  printTable(`${SIZE} conversations begun within 4 s, with a model that takes 2 s a call`, [
    ["", "most in flight", "answered", "ack p99 ms", "slowest answer s", "peak memory"],
    await crowdInto(true),
    await crowdInto(false),
  ]);
}
