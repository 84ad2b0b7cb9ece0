import { userInfo } from "node:os";
import { Writable } from "node:stream";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createTerminal, terminalConversation } from "../../../adapters/terminal/index.ts";
import { capture, screenOf } from "./output.ts";

// The colour library reads the environment once, as it loads.
vi.hoisted(() => vi.stubEnv("FORCE_COLOR", "1"));

const PLACE = { platform: "terminal", channel: "terminal-a" };
const INTENT = { key: "k", at: 0 };
const TTY = { isTTY: true, columns: 40, rows: 8 };

const search = (done) => ({ id: "1", label: "Searching", done });
const sum = (done) => ({ id: "2", label: "Calculating", done });

function setUp(traits, json) {
  const output = capture(traits);
  const status = capture();
  const terminal = createTerminal({ output, status, json });
  const start = () => terminal.stream(PLACE, { steps: [search(false)], draft: "" }, INTENT);
  return { output, status, terminal, start };
}

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  vi.stubEnv("TERM", "xterm");
  vi.stubEnv("NO_COLOR", "");
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("saying something", () => {
  it("hands the listener a private, direct message with a fresh id", async () => {
    const { terminal } = setUp();
    const accept = vi.fn();
    await terminal.listen({ accept });
    const first = await terminal.say("Hello", "my chat");
    const second = await terminal.say("Hello", first.conversation);
    expect(accept.mock.calls).toEqual([[first], [second]]);
    expect(second.id).not.toBe(first.id);
    expect(second).toMatchObject({
      conversation: "terminal-my_20_chat",
      author: { id: `terminal:${userInfo().username}` },
      text: "Hello",
      addressing: "direct",
      private: true,
    });
  });

  it.each([
    ["work", "terminal-work"],
    ["terminal-work", "terminal-work"],
    ["terminal-a:*", "terminal-terminal_2d_a_3a__2a_"],
    ["slack-D1", "terminal-slack_2d_D1"],
  ])("takes the conversation %s for %s", (name, id) => {
    expect(terminalConversation(name)).toBe(id);
    expect(terminalConversation(id)).toBe(id);
  });
});

describe("in a pipe", () => {
  it("tells each step once on status, and only the answer on output", async () => {
    const { output, status, start } = setUp();
    const live = await start();
    await live.show({ steps: [search(true), sum(false)], draft: "It is" });
    await live.show({ steps: [search(true), sum(true)], draft: "It is 4." });
    await live.finish("It is **4**.");
    await live.finish("It is **4**.");
    expect(status.text).toBe("Searching…\nCalculating…\n");
    expect(output.text).toBe("It is 4.\n");
  });

  it("prints posts, and edits of what an earlier process showed", async () => {
    const { output, terminal } = setUp();
    await terminal.post(PLACE, terminal.render("*One*")[0], INTENT);
    await terminal.edit(PLACE, "old", "Two\x1b[2J");
    expect(output.text).toBe("One\nTwo\n");
  });

  it("refuses a send once the reader has gone", async () => {
    const gone = Object.assign(new Error("write EPIPE"), { code: "EPIPE" });
    const output = new Writable({ write: (_chunk, _encoding, done) => done(gone) });
    const sent = createTerminal({ output, status: capture() }).post(PLACE, "Hi", INTENT);
    await expect(sent).rejects.toMatchObject({ failure: "refused", message: "EPIPE" });
  });
});

describe("on a screen", () => {
  it("redraws steps and the draft in place, then leaves only the answer", async () => {
    const { output, status, start } = setUp(TTY);
    const live = await start();
    expect(screenOf(output)).toBe("⠋ Searching…");
    vi.advanceTimersToNextTimer();
    expect(screenOf(output)).toBe("⠙ Searching…");
    await live.show({ steps: [search(true)], draft: "It is **4**." });
    await live.show({ steps: [search(true), sum(false)], draft: "It is **4**." });
    expect(screenOf(output)).toBe("✓ Searching\n⠙ Calculating…\n\nIt is 4.");
    await live.finish("Four.");
    await live.show({ steps: [sum(false)], draft: "Late." });
    expect(screenOf(output)).toBe("Four.");
    expect(status.text).toBe("");
    expect(vi.getTimerCount()).toBe(0);
  });

  it("shows the end of a draft taller than the screen, and leaves none of it", async () => {
    const { output, start } = setUp(TTY);
    const draft = Array.from({ length: 30 }, (_, row) => `Row ${row}`).join("\n");
    const live = await start();
    await live.show({ steps: [search(true)], draft });
    expect(screenOf(output)).toBe("✓ Searching\n\nRow 25\nRow 26\nRow 27\nRow 28\nRow 29");
    await live.finish(draft);
    expect(screenOf(output)).toBe(draft);
  });

  it("prints a post above the progress, which remove clears", async () => {
    const { output, terminal, start } = setUp(TTY);
    const live = await start();
    await terminal.post(PLACE, "Notice", INTENT);
    expect(screenOf(output)).toBe("Notice\n⠋ Searching…");
    await terminal.remove(PLACE, live.ref);
    expect(screenOf(output)).toBe("Notice");
  });

  it.each([
    ["", "\x1b[1mHi\x1b[22m\n"],
    ["1", "Hi\n"],
  ])("with NO_COLOR=%j writes %j", async (value, text) => {
    vi.stubEnv("NO_COLOR", value);
    const { output, terminal } = setUp(TTY);
    await terminal.post(PLACE, "**Hi**", INTENT);
    expect(output.text).toBe(text);
  });
});

it.each([TTY, {}])("writes nothing with json, on %j", async (traits) => {
  const { output, status, terminal, start } = setUp(traits, true);
  await (await start()).finish("One");
  await terminal.post(PLACE, "Two", INTENT);
  expect(output.text + status.text).toBe("");
});

it("offers the buttons of a streamed answer as a post does", async () => {
  const { output, start } = setUp({});
  await (await start()).finish("Hi", [{ label: "Person", value: "human abc" }]);
  expect(output.text).toMatch(/Person: `?\/human abc/);
});
