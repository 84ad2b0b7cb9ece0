import { spawnSync } from "node:child_process";
import { printTable, spread } from "../figures.ts";
import { onStages } from "../stage.ts";
import { CLI } from "../subject.ts";

const ROUNDS = 5;

function seconds(args: string[]): number {
  const started = performance.now();
  // Variables such as NODE_EXTRA_CA_CERTS would slow Node's own start.
  if (spawnSync(process.execPath, args, { env: {} }).status !== 0)
    throw new Error(`${args.join(" ")} failed`);
  return (performance.now() - started) / 1_000;
}

async function ready(options): Promise<string> {
  const times = [];
  while (times.length < ROUNDS) {
    times.push(await onStages([options], async ([{ processes }]) => processes[0].readyMs / 1_000));
  }
  return spread(times, 2);
}

/** Each start is a first one, with an empty store and no article indexed yet. */
export async function start() {
  const timed = (...args) =>
    spread(
      Array.from({ length: ROUNDS }, () => seconds(args)),
      2,
    );
  printTable("Starting", [
    ["", "seconds"],
    ["Node alone", timed("--eval", "")],
    ["deskhand --help", timed(CLI, "--help")],
    ["start until ready, Slack and SQLite", await ready({ store: "SQLite" })],
    ["start until ready, Slack and Redis", await ready({ store: "Redis" })],
  ]);
}
