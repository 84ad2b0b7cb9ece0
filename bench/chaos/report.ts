import { actionFailuresOf, actionReportOf } from "./actions/report.ts";
import { CALL_FAULTS } from "./call-faults.ts";
import type { Finding } from "./findings.ts";
import { WORKERS } from "./plans.ts";
import { PROCESS_FAULTS } from "./process-faults.ts";
import { isProgress, sectionsIn } from "./replies.ts";

const MUST_BE_ZERO = {
  lost: "lost",
  doubled: "doubled",
  outOfOrder: "out of order",
  stranded: "stranded progress messages",
  stray: "stray messages",
};
/** A notice keeps the promise, but a bot that gave little else would have proved nothing. */
const MOST_APOLOGISED = 0.01;
const EXAMPLES = 6;

export const total = ({ findings }, key: string): number =>
  findings.reduce((sum, finding) => sum + finding[key].length, 0);

const seconds = (ms: number) => `${(ms / 1_000).toFixed(1)} s`;
const opening = (text: string) => JSON.stringify(text.slice(0, 60));
const rows = (entries) => entries.map(([name, count]) => `${String(count).padStart(8)}  ${name}`);

/** The kinds of work that the run is meant to put at risk, as customers saw them. */
function workOf(result) {
  const seen = result.findings.flatMap((finding) => finding.seen);
  return Object.entries({
    "messages answered together with an earlier one": total(result, "folded"),
    "bot messages that showed progress": seen.filter((m) => m.versions.some(isProgress)).length,
    "later parts of long answers": seen.filter((m) => sectionsIn(m.text)[0]?.index > 1).length,
  });
}

/** Why the run failed. Empty if it passed. */
export function failuresOf(result): string[] {
  const { plan, faults, fleet, worlds, model } = result;
  const onPosts = plan.failureShare > 0 ? Object.values(CALL_FAULTS) : [];
  const planned = [
    ...PROCESS_FAULTS.map(({ key, name }) => [name, plan[key]]),
    ...onPosts.map((name) => [`posts: ${name}`, 1]),
    ["repeated events", 1],
  ];
  const refused = [...worlds.flatMap(({ violations }) => violations), ...model.refusals];
  return [
    ...Object.entries(MUST_BE_ZERO).map(
      ([key, name]) => total(result, key) > 0 && `${total(result, key)} ${name}`,
    ),
    ...actionFailuresOf(result),
    total(result, "apologised") > MOST_APOLOGISED * plan.messages && "too many apologies",
    ...planned.map(([name, least]) => (faults.get(name) ?? 0) < least && `too few ${name}`),
    ...workOf(result).map(([name, count]) => count === 0 && `no ${name}`),
    ...[...new Set(refused)].map((why) => `a stand-in refused a malformed call: ${why}`),
    ...fleet.crashes.map((words) => `a process ended by itself: ${words}`),
    result.unfinished && `the run did not finish: ${result.unfinished}`,
  ].filter(Boolean);
}

function spread(waits: number[]): string {
  const sorted = waits.toSorted((a, b) => a - b);
  const at = (share: number) => seconds(sorted[Math.ceil(share * sorted.length) - 1]);
  return `median ${at(0.5)}, 95th percentile ${at(0.95)}, longest ${at(1)}`;
}

function recoveryOf({ kills, watch }): string[] {
  const struck = new Map<number, number[]>();
  for (const { at, questions } of kills) {
    for (const number of questions) struck.set(number, [...(struck.get(number) ?? []), at]);
  }
  const waits = [...struck]
    .map(([number, times]) => ({ times, ms: watch.answeredAt.get(number) - times[0] }))
    // An answer whose last part was already on its way did not wait for another worker.
    .filter(({ ms }) => ms > 1_000);
  const groups = Object.entries({
    "messages whose worker was killed once": waits.filter(({ times }) => times.length === 1),
    "whose next worker was killed too": waits.filter(({ times }) => times.length > 1),
  }).filter(([, group]) => group.length > 0);
  return [
    "\nFrom the first kill to the whole answer, with any freeze or outage on the way",
    ...rows(
      groups.map(([name, group]) => [
        `${name}: ${spread(group.map(({ ms }) => ms))}`,
        group.length,
      ]),
    ),
  ];
}

function describe(finding: Finding, startedAt: number): string[] {
  const { world, kind, questions, spots } = finding.conversation;
  const wrong = Object.entries(MUST_BE_ZERO)
    .filter(([key]) => finding[key].length > 0)
    .map(([key, name]) => `${name}: ${finding[key].join(", ").slice(0, 80)}`);
  const written = questions.map((q) => `q${q.number} at ${seconds(q.writtenAt - startedAt)}`);
  return [
    `\n${world.name} ${kind} ${JSON.stringify(spots[0])}: ${wrong.join("; ")}`,
    `  wrote ${written.join(", ")}`,
    ...finding.seen.flatMap(({ text, versions }) => [
      `  saw ${opening(text)}`,
      ...versions
        .filter((version) => version !== text && sectionsIn(version).length > 0)
        .map((version) => `    in place of ${opening(version)}`),
    ]),
  ];
}

export function reportOf(result): string {
  const { seed, without, written, findings, faults, fleet, startedAt, endedAt } = result;
  const wrong = findings.filter((finding) =>
    Object.keys(MUST_BE_ZERO).some((key) => finding[key].length > 0),
  );
  return [
    `${written} messages in ${findings.length} conversations, ${WORKERS} workers, seed ${seed}` +
      `${without ? `, without ${without}` : ""}, ${seconds(endedAt - startedAt)}`,
    ...wrong.slice(0, EXAMPLES).flatMap((finding) => describe(finding, startedAt)),
    "\nFaults that took place",
    ...rows([...faults].sort()),
    "\nWarnings and errors that Deskhand logged",
    ...rows([...fleet.complaints].sort()),
    "\nWork",
    ...rows(workOf(result)),
    ...recoveryOf(result),
    "\nWhat customers saw",
    ...rows([
      ...Object.entries(MUST_BE_ZERO).map(([key, name]) => [name, total(result, key)]),
      ["given an apology or a set-aside notice", total(result, "apologised")],
      [
        "unanswered and never accepted: opened a Discord DM or unlisted thread with no gateway up",
        total(result, "unreachable"),
      ],
    ]),
    ...(result.plan.actions > 0 ? actionReportOf(result, rows) : []),
  ].join("\n");
}
