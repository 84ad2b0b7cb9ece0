import { percentile, printTable } from "../figures.ts";
import { onStages, type Stage } from "../stage.ts";

/** Slack's 30,000 events an hour, which the stand-in does not enforce. */
const EVENTS_A_MINUTE = 500;
const MINUTES = 2;

const TRAFFIC = [
  { where: "DMs", perMinute: 20 },
  { where: "DMs", perMinute: 200 },
  { where: "one channel", perMinute: 50 },
  { where: "one channel", perMinute: 90 },
];

async function carry({ slack, model, people, settle }: Stage, { where, perMinute }) {
  model.callMs = 2_000;
  const channel = where === "DMs" ? "" : slack.channels.listed;
  const started = performance.now();
  const timings = await people.arrive(perMinute * MINUTES, perMinute / 60, { channel });
  // The last answer needs its two model calls however idle Slack is.
  const minutes = Math.max(MINUTES, (performance.now() - started - 2 * model.callMs) / 60_000);
  await settle();
  const seconds = timings.map(({ ms }) => ms / 1_000);
  const progress = slack.calls.filter(
    ({ method, args }) => method === "chat.postMessage" && args.text.endsWith("…"),
  );
  // Slack also sends an event for each of the bot's own posts and edits.
  const events = (timings.length + slack.events.acked) / minutes;
  return [
    where,
    perMinute,
    Math.round(timings.length / minutes),
    ...[0.5, 0.99].map((share) => percentile(seconds, share).toFixed(1)),
    `${Math.round((100 * progress.length) / timings.length)}%`,
    slack.limited,
    `${Math.round(events)} of ${EVENTS_A_MINUTE}`,
  ];
}

/** What one workspace carries within Slack's published limits. Each row has its own. */
export async function slack() {
  const rows = await onStages(
    TRAFFIC.map(() => ({ rateLimits: true })),
    (stages) => Promise.all(stages.map((stage, at) => carry(stage, TRAFFIC[at]))),
  );
  printTable("New conversations a minute under Slack's rate limits, the model taking 2 s a call", [
    ["", "begun", "answered", "median s", "p99 s", "with progress", "429s", "events a minute"],
    ...rows,
  ]);
}
