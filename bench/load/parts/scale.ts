import { median, printTable, ratios, spread } from "../figures.ts";
import { multiply } from "../multiply.ts";
import { inRounds, onStages } from "../stage.ts";

const SIZES = [10_000, 100_000];

async function scaleOn(store) {
  return onStages(
    SIZES.map(() => ({ store })),
    async (stages) => {
      for (const [at, stage] of stages.entries()) await multiply(stage, SIZES[at]);
      await Promise.all(stages.map(({ people }) => people.keepBusy(600, { atOnce: 5 })));
      const results = await inRounds(stages, 7, (people) => people.keepBusy(60, { atOnce: 1 }));
      const measures = {
        "CPU ms": ({ cpuMs }) => cpuMs,
        "latency ms": ({ timings }) => median(timings.map(({ ms }) => ms)),
      };
      return Object.entries(measures).map(([name, measure]) => {
        const [few, many] = results.map((rounds) => rounds.map(measure));
        return [`${store}, ${name}`, spread(few), spread(many), spread(ratios(many, few), 2)];
      });
    },
  );
}

export async function scale() {
  printTable("One turn at a time, by the number of stored conversations", [
    ["", ...SIZES, "ratio"],
    ...(await scaleOn("Redis")),
    ...(await scaleOn("SQLite")),
  ]);
}
