import { setImmediate as breathe } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Stored } from "../../core/store.ts";
import { DAY_MS } from "../../core/time.ts";
import { repeatDuty } from "../duty.ts";
import type { Archive } from "./archive.ts";
import { removeFrom } from "./documents.ts";
import { rewrite } from "./rewrite.ts";
import { removeTraces } from "./traces.ts";

const EVERY_MS = 3_600_000;
const PAGE = 200;
/** No conversation has this id. Holding it makes a process the one that removes. */
const DUTY = "retention";

/** The list goes by customers' messages alone, while staff and deadlines write to the journal. */
function isIdleSince(stored: Stored, cutoff: number, answered: boolean): boolean {
  const { head, ledger, journal, inbox } = stored;
  const owed = [...inbox.map(({ at }) => at), ...(ledger?.due === undefined ? [] : [ledger.due])];
  if (answered && owed.length > 0) return false;
  return [head.updatedAt, ...owed, ...journal.map(({ at }) => at)].every((at) => at < cutoff);
}

export interface Retention {
  days: number;
  /** Those that workers answer on. Elsewhere, as in a terminal, what is owed may be owed for ever. */
  platforms: string[];
}

/** Removes the conversations in which nothing has happened for `days`, and says how many. */
export async function removeOld(
  archive: Archive,
  { days, platforms }: Retention,
  signal?: AbortSignal,
): Promise<number> {
  const { store } = archive;
  const duty = await store.hold(DUTY);
  if (!duty) return 0;
  const old = { until: Date.now() - days * DAY_MS };
  const erased = { conversations: new Set<string>(), messages: new Set<string>() };
  const going = (): boolean => !signal?.aborted && !duty.signal.aborted;
  try {
    let page = await store.list(old, PAGE);
    for (; page.length > 0 && going(); page = await store.list(old, PAGE, page.at(-1))) {
      for (const { id, platform } of page) {
        // SQLite's calls never yield by themselves, and turns must go on meanwhile.
        await breathe();
        const hold = going() && (await store.hold(id));
        if (!hold) continue;
        const gone = await rewrite(archive, hold, (stored) =>
          isIdleSince(stored, old.until, platforms.includes(platform)) ? undefined : "leave",
        );
        if (gone) erased.conversations.add(id);
      }
    }
    if (erased.conversations.size === 0) return 0;
    // Its saved cases stay, since somebody chose to keep them.
    await removeFrom(store.documents, "gap", erased.conversations);
    await removeTraces(store, erased);
    return erased.conversations.size;
  } finally {
    await duty.abandon();
  }
}

/** Removes old conversations now and every hour. Returns the function that stops it. */
export function keepRemovingOld(
  archive: Archive,
  retention: Retention,
  log: Log,
): () => Promise<void> {
  return repeatDuty(EVERY_MS, async (signal) => {
    try {
      const removed = await removeOld(archive, retention, signal);
      if (removed > 0) log.info({ removed, days: retention.days }, "Removed old conversations");
    } catch (error) {
      log.warn({ error: messageOf(error) }, "Removing old conversations will be tried again");
    }
  });
}
