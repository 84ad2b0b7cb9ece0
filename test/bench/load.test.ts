import { describe, expect, test } from "vitest";
import { multiply } from "../../bench/load/multiply.ts";
import { bytesIn } from "../../bench/load/parts/storage.ts";
import { answer, turnAnswered } from "../../bench/load/script.ts";
import { onStages } from "../../bench/load/stage.ts";
import { hasRedis } from "../support/redis.ts";
import { until } from "../support/wait.ts";

test("the benchmark's answer has 150 words, and a draft of it does not count", () => {
  expect(answer(7).split(/\s+/)).toHaveLength(150);
  expect(turnAnswered(answer(7))).toBe(7);
  expect(turnAnswered(`${answer(7)}\n\n…`)).toBeUndefined();
});

describe.skipIf(!hasRedis)("the benchmark's figures that need no clock", () => {
  test.each(["Redis", "SQLite"])("a first turn adds at most 15 kB to %s", (store) =>
    onStages([{ store }], async ([stage]) => {
      await multiply(stage, 10);
      const before = await bytesIn(stage);
      const timings = await stage.people.keepBusy(40, { atOnce: 4 });
      expect(timings.map(({ modelCalls }) => modelCalls)).toEqual(Array(40).fill(2));
      // The last turns may still have their checkpoints to prune.
      await until(async () => (await bytesIn(stage)) - before <= 40 * 15_000, "15 kB a turn");
      expect((await bytesIn(stage)) - before).toBeGreaterThan(40 * answer(1).length);
    }),
  );

  test("a question that the articles answer is one model call, which starts as all others do", () =>
    onStages([{}], async ([{ people, model }]) => {
      const bodies = [];
      model.onCall = ({ body }) => bodies.push(body);
      for (const text of ["How do I get a refund?", "Do you ship to Germany?"]) {
        await people.ask({ question: (turn) => `${text} FW-${turn} (no lookup)` });
      }
      const [first, second] = bodies.map(({ tools, messages }) => [tools, messages[0]]);
      expect(bodies).toHaveLength(2);
      expect(JSON.stringify(second)).toBe(JSON.stringify(first));
      expect(bodies[1].messages.at(-1).content).toContain("5 to 8 business days");
    }));
});
