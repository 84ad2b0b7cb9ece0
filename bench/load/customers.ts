import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { eventSender } from "../../test/stand-ins/slack/events.ts";
import { signed } from "../../test/stand-ins/slack/http.ts";
import { TEAM, Workspace } from "../../test/stand-ins/slack/workspace.ts";
import { orderQuestion, turnAnswered } from "./script.ts";

/** Far longer than any queue here. A turn that is not answered by then fails the benchmark. */
const PATIENCE_MS = 600_000;

export interface Timing {
  ackMs: number;
  /** From sending the event until Slack has the whole answer. */
  ms: number;
  /** The part of that which the model took. */
  modelMs: number;
  modelCalls: number;
}

let lastTurn = 100_000;
let lastCustomer = 0;

/** Sends signed events to the bot at `port`, and watches Slack for the answers. */
export function customers(slack, model, port: number) {
  const clock = new Workspace();
  const { wrap } = eventSender({});
  const waiting = new Map<number, Timing & { answered(): void }>();
  const counts = { answered: 0, doubled: 0, mostInFlight: 0 };

  function notice(text: string | undefined) {
    const turn = turnAnswered(text);
    if (turn === undefined) return;
    waiting.get(turn)?.answered();
    counts[waiting.delete(turn) ? "answered" : "doubled"]++;
  }
  slack.onCall = (_kind, when, text) => when === "after" && notice(text);
  // The Chat SDK writes in this field instead.
  slack.onMethod = (_method, args) => notice(args.markdown_text);
  model.onCall = ({ turn, ms }) => {
    const timing = waiting.get(turn);
    if (!timing) return;
    timing.modelMs += ms;
    timing.modelCalls++;
  };

  /** Sends it again, as Slack does, if the bot says that it was too slow to store it. */
  function send(event, retries = 3): Promise<void> {
    const body = JSON.stringify({ ...wrap(event), event_id: `Ev0${event.ts}` });
    const options = { method: "POST", headers: signed(body), agent: false };
    return new Promise((resolve, reject) => {
      request(`http://127.0.0.1:${port}/slack/events`, options, (response) => {
        response.resume();
        if (response.statusCode === 200) resolve();
        else if (response.statusCode === 503 && retries > 0) resolve(send(event, retries - 1));
        else reject(new Error(`an event was answered with ${response.statusCode}`));
      })
        .on("error", reject)
        .end(body);
    });
  }

  const newcomer = () => `U${String(++lastCustomer).padStart(9, "0")}`;

  /** One turn: in the customer's DM, or at the top of `channel`. */
  async function ask({ user = newcomer(), question = orderQuestion, channel = "" } = {}) {
    const turn = ++lastTurn;
    const ts = clock.nextTs();
    const where = channel
      ? { channel, channel_type: "channel" }
      : { channel: `D${user.slice(1)}`, channel_type: "im" };
    const timing = { ackMs: 0, ms: 0, modelMs: 0, modelCalls: 0 };
    const started = performance.now();
    let timer;
    const answered = new Promise((resolve, reject) => {
      const answered = () => resolve(Object.assign(timing, { ms: performance.now() - started }));
      waiting.set(turn, Object.assign(timing, { answered }));
      timer = setTimeout(reject, PATIENCE_MS, new Error(`turn ${turn} got no answer`));
    });
    counts.mostInFlight = Math.max(counts.mostInFlight, waiting.size);
    await send({ type: "message", ...where, user, team: TEAM, text: question(turn), ts });
    timing.ackMs = performance.now() - started;
    await answered.finally(() => clearTimeout(timer));
    return timing as Timing;
  }

  return {
    counts,
    newcomer,
    ask,
    /** `turns` turns, `atOnce` at a time. A customer leaves after `each` of them. */
    async keepBusy(turns: number, { atOnce = 10, each = 1 } = {}) {
      const timings: Timing[] = [];
      let left = turns / each;
      async function lane() {
        while (left-- > 0) {
          const user = newcomer();
          for (let count = 0; count < each; count++) timings.push(await ask({ user }));
        }
      }
      await Promise.all(Array.from({ length: atOnce }, lane));
      return timings;
    },
    /** New customers on a timetable, however slowly they are answered. */
    arrive(turns: number, perSecond: number, saying = {}): Promise<Timing[]> {
      const one = (_, index) => sleep((index * 1_000) / perSecond).then(() => ask(saying));
      return Promise.all(Array.from({ length: turns }, one));
    },
  };
}
