import { beforeEach, describe, expect, test } from "vitest";
import { startDiscord } from "../../stand-ins/discord/index.ts";
import { stdioMcp } from "../../stand-ins/mcp/index.ts";
import { setups } from "../../support/bot.ts";
import { closing, gate } from "../../support/scratch.ts";
import { openStaffed } from "../../support/staffed.ts";
import { until } from "../../support/wait.ts";

const WAITING =
  "This needs the team's approval, so I've asked them: Refund order (order: 42). I'll tell you here what they decide.";
const DONE = "I have refunded your order.\n\n✓ Done: Refund order (order: 42)";
const CLOSED = "This is no longer open.";

describe.each(setups)("$name", (setup) => {
  beforeEach(({ skip }) => skip(!setup.store.available));

  test("nothing in the batch runs until staff approve, across a restart, and then it runs once", async () => {
    const bot = await openStaffed(setup, {
      config: (world) => ({ accounts: { [`${world.name}:${world.channels.listed}`]: "acme" } }),
      staff: (world) => ({ alert: [`${world.name}:${world.group.id}`] }),
    });
    const { world, shop } = bot;
    const spot = await bot.answered(() => world.post(world.channels.listed, "Refund 42"));
    const card = await bot.card();
    expect(bot.read(spot)).toEqual([WAITING]);
    expect(card).toMatchObject({ buttons: ["Approve", "Deny"], pinged: [world.group.id] });
    expect(card.text).toMatch(/refund_order[\s\S]*"order": "42"[\s\S]*Open the conversation/);
    expect(card.text).toContain(world.users[0]);
    expect(await world.press(card, "Approve")).toBe("Only support staff can use this button.");
    expect(shop.requests).toEqual([]);

    await bot.stop();
    await bot.start();
    await Promise.all([1, 2, 3].map(() => world.press(card, "Approve", bot.asStaff)));
    await until(() => bot.texts(spot).length === 2);
    expect(await world.press(card, "Deny", bot.asStaff)).toBe(CLOSED);
    await bot.answered(() => world.reply(spot, "Thanks"));
    await until(() => bot.texts(spot).length === 3);

    expect(bot.read(spot)).toEqual([WAITING, DONE, "Re: Thanks"]);
    expect(shop.refunds()).toMatchObject([
      {
        body: { order: "42" },
        headers: {
          "deskhand-user": `${world.name}:${world.users[0]}`,
          "deskhand-account": "acme",
          "idempotency-key": expect.stringMatching(/^\w{24}$/),
        },
      },
    ]);
    expect(bot.cards()).toMatchObject([
      { buttons: [], text: expect.stringMatching(/"order": "42"[\s\S]*Approved by /) },
    ]);
    expect(await bot.events("decision")).toMatchObject([
      { decision: "approved", by: { id: `${world.name}:${world.users[2]}` } },
    ]);
    // The paused run was resumed, so history holds the call once.
    expect(bot.model.requests.at(-1).messages.map(({ role }) => role)).toEqual([
      "system",
      "user",
      "assistant",
      "tool",
      "tool",
      "assistant",
      "user",
    ]);
  });

  test("each request has its own decision, and a denial is told", async () => {
    const bot = await openStaffed(setup);
    const spot = await bot.answered(() => bot.world.dm("Refund 42 and 43"));
    const [first, second] = bot.cards();
    await bot.pressed(first, "Approve");
    expect(bot.shop.requests).toEqual([]);
    await bot.pressed(second, "Deny");
    expect(bot.shop.refunds().map(({ body }) => body.order)).toEqual(["42"]);
    expect(bot.read(spot).at(-1)).toBe(
      "That did not go through.\n\nNot done, because the team declined: Refund order (order: 43)\n\n✓ Done: Refund order (order: 42)",
    );
    expect(bot.cards()[1].text).toContain("Denied by");
  });

  test("a request expires at its stored deadline, also if that passed while the bot was down", async () => {
    const bot = await openStaffed(setup, { staff: { approvalMinutes: 0.02 } });
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    const card = await bot.card();
    await bot.stop(10_000);
    await bot.start();
    await bot.turns(2);
    expect(await bot.world.press(card, "Approve", bot.asStaff)).toBe(CLOSED);
    expect(bot.cards()).toMatchObject([
      { buttons: [], text: expect.stringContaining("Expired. Nothing was run.") },
    ]);
    expect(bot.read(spot)[1]).toContain("Not done, because it was not approved in time");
    expect(bot.shop.refunds()).toEqual([]);
    await bot.answered(() => bot.world.dm("Oh"));
  });

  test("while staff decide, the customer can go on, and an old button fits only its own request", async () => {
    const bot = await openStaffed(setup);
    const { world } = bot;
    const spot = await bot.answered(() => world.dm("Refund 42"));
    await bot.answered(() => world.dm("Any news?"));
    expect(bot.model.requests.at(-1).context).toContain(
      'not done yet: refund_order {"order":"42"}',
    );
    await bot.answered(() => world.dm("Refund 42"));
    await bot.answered(() => world.dm("Refund 99"));
    expect(bot.cards()).toHaveLength(2);
    expect(bot.read(bot.threadOf(bot.cards()[0]))[0]).toContain("Any news?");

    await bot.pressed(bot.cards()[0], "Approve");
    expect(bot.shop.refunds().map(({ body }) => body.order)).toEqual(["42"]);
    expect(bot.read(spot).at(-1)).toBe(DONE);
    await bot.answered(() => world.dm("Never mind"));
    expect(bot.cards()[1]).toMatchObject({
      buttons: [],
      text: expect.stringContaining("Withdrawn"),
    });
    expect(bot.read(spot).at(-1)).toContain(
      "Not done, because it was cancelled: Refund order (order: 99)",
    );
    expect(bot.shop.refunds()).toHaveLength(1);
  });

  test("a ticket is confirmed by its asker alone, numbered, and sent to staff and the webhook", async () => {
    const ticket = {
      title: "Export fails",
      summary: "It stops at 80%.",
      details: "@everyone ERR_9",
    };
    const respond = ({ rounds, results }) =>
      rounds === 0 ? { calls: [["submit_ticket", ticket]] } : results[0];
    const bot = await openStaffed(setup, {
      respond,
      config: (_, shop) => ({ tickets: { webhook: `${shop.url}/tickets` } }),
    });
    const { world } = bot;
    const spot = await bot.answered(() => world.post(world.channels.listed, "My export is broken"));
    const [confirm] = world.seen(spot);
    expect(confirm).toMatchObject({
      buttons: ["Confirm", "Cancel"],
      pinged: [],
      text: expect.stringMatching(/Export fails[\s\S]*It stops at 80%/),
    });
    expect(await world.press(confirm, "Confirm", bot.asStaff)).toBe(
      "Only the person who asked can use this button.",
    );
    await bot.pressed(confirm, "Confirm", {});
    await bot.answered(() => world.reply(spot, "Another one"));
    await bot.answered(() => world.reply(spot, "Yes"));

    expect(bot.read(spot).filter((_, index) => index % 2)).toEqual(
      [1, 2].map((n) => `Ticket #${n} was filed.\n\n✓ Ticket #${n} filed`),
    );
    expect(bot.cards()).toMatchObject(
      [1, 2].map((n) => ({
        pinged: [],
        text: expect.stringContaining(`Ticket #${n}: Export fails`),
      })),
    );
    expect(bot.shop.requests.map(({ body }) => body)).toMatchObject(
      [1, 2].map((number) => ({ number, ...ticket })),
    );
  });

  test("a real MCP server's write waits for approval too", async () => {
    const mcp = stdioMcp();
    const bot = await openStaffed(setup, { config: { tools: [mcp.entry] } });
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    expect(mcp.calls()).toEqual([]);
    await bot.pressed(await bot.card(), "Approve");
    expect(mcp.writes()).toMatchObject([{ args: { order: "42" } }]);
    expect(bot.read(spot).at(-1)).toBe(DONE);
  });
});

describe.each(setups.filter(({ store }) => store.name === "SQLite"))("$name", (setup) => {
  test("a group's members are looked up at each press", async () => {
    const bot = await openStaffed(setup, {
      staff: (world) => ({ members: [`${world.name}:${world.group.id}`] }),
    });
    const { world } = bot;
    const member = { user: world.users[1] };
    world.group.members.add(member.user);
    await bot.answered(() => world.dm("Refund 42 and 43"));
    await bot.pressed(bot.cards()[0], "Approve", member);
    world.group.members.delete(member.user);
    expect(await world.press(bot.cards()[1], "Approve", member)).toMatch(/^Only support staff/);
  });

  test("with no members nobody can approve from a card, which is said at the start", async () => {
    const bot = await openStaffed(setup, { staff: { members: [] } });
    await bot.answered(() => bot.world.dm("Refund 42"));
    expect(await bot.world.press(await bot.card(), "Approve", bot.asStaff)).toMatch(
      /^Only support staff/,
    );
    expect(bot.log.lines.map(({ message }) => message).join()).toContain("only the console");
  });

  test.each(["missing", "refusing"])(
    "with the staff channel %s, the customer is told that nothing was done",
    async (how) => {
      const bot = await openStaffed(setup, how === "missing" ? { config: { staff: {} } } : {});
      if (how === "refusing") bot.world.fail("post", "refused");
      const spot = await bot.answered(() => bot.world.dm("Refund 42"));
      await bot.answered(() => bot.world.dm("Oh"));
      expect(bot.read(spot)).toEqual([
        "Not done, because nobody is set up to approve it: Refund order (order: 42)",
        "Re: Oh",
      ]);
      expect(bot.shop.requests).toEqual([]);
    },
  );

  test("a card shows hostile and long arguments exactly, and is posted once", async () => {
    const order = `\`\`\`\u202e<!channel> @everyone ${"long ".repeat(900)}end`;
    const bot = await openStaffed(setup, {
      respond: () => ({ calls: [["refund_order", { order }]] }),
    });
    bot.world.fail("post", "failed-after");
    await bot.answered(() => bot.world.dm("Go"));
    const cards = bot.cards();
    const shown = cards.map(({ text }) => text).join("");
    expect(shown).toContain('"order": "\\u0060\\u0060\\u0060\\u202e<!channel> @everyone long');
    expect(shown.match(/long/g)).toHaveLength(900);
    expect(cards.flatMap(({ buttons, pinged }) => [...buttons, ...pinged])).toEqual([
      "Approve",
      "Deny",
    ]);
  });

  test("anything but a yes withdraws a confirmation", async () => {
    const bot = await openStaffed(setup, { refund: { approval: "customer" } });
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    const [stale] = bot.world.seen(spot);
    await bot.answered(() => bot.world.dm("Sorry, wrong one. Refund 43"));
    expect(await bot.world.press(stale, "Confirm")).toBe(CLOSED);
    expect(bot.world.seen(spot)[0]).toMatchObject({
      buttons: [],
      text: expect.stringContaining("Cancelled."),
    });
    await bot.answered(() => bot.world.dm("确认"));
    expect(bot.shop.refunds().map(({ body }) => body.order)).toEqual(["43"]);
  });

  test("a yes that was typed while the card could not be posted confirms nothing", async () => {
    const bot = await openStaffed(setup, { refund: { approval: "customer" } });
    let down = true;
    bot.world.faults = (call) => (call === "post" && down ? "failed" : undefined);
    await bot.world.dm("Refund 42");
    await until(() => bot.log.lines.some(({ message }) => message === "A send will be retried"));
    await bot.world.dm("yes");
    await bot.received(2);
    down = false;
    await bot.turns(2);
    expect(bot.shop.refunds()).toEqual([]);
  });

  test.each([
    ["while the model thinks", "wait, wrong order", ["cancel"]],
    ["amid a burst", "hello", ["wait, wrong order", "cancel", "sorry"]],
  ])("a cancel %s withdraws a request to staff", async (_, first, later) => {
    const bot = await openStaffed(setup);
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    const card = await bot.card();
    const thinking = gate();
    bot.model.respond = () => thinking.then(() => "I see.");
    await bot.world.dm(first);
    await until(() => bot.model.requests.length === 2);
    for (const text of later) await bot.world.dm(text);
    await bot.received(2 + later.length);
    thinking.open();
    await until(() => bot.cards()[0].buttons.length === 0 && bot.finished().length === 3);
    expect(await bot.world.press(card, "Approve", bot.asStaff)).toBe(CLOSED);
    expect(bot.read(spot).at(-1)).toContain("Not done, because it was cancelled");
    expect(bot.shop.refunds()).toEqual([]);
  });

  test("a cancel that follows a yes is heeded if the write has not begun", async () => {
    const bot = await openStaffed(setup, { refund: { approval: "customer" } });
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    const [editing, edited] = [gate(), gate()];
    bot.world.onCall = (call) => {
      if (call !== "edit") return;
      editing.open();
      return edited;
    };
    await bot.world.dm("yes");
    await editing;
    await bot.world.dm("cancel");
    await bot.received(3);
    edited.open();
    await bot.turns(3);
    expect(bot.shop.refunds()).toEqual([]);
    expect(bot.read(spot).slice(0, 2)).toEqual([
      expect.stringContaining("Cancelled."),
      expect.stringContaining("Not done, because it was cancelled"),
    ]);
  });

  test("once anything else has been said to the customer, their yes is not for the card", async () => {
    const bot = await openStaffed(setup, { refund: { approval: "customer" } });
    const { world } = bot;
    const spot = await bot.answered(() => world.post(world.channels.listed, "Refund 42"));
    await bot.answered(() => world.reply(spot, "Would a replacement do?", bot.asStaff));
    await bot.pressed(bot.cards()[0], "Hand back");
    await bot.answered(() => world.reply(spot, "yes"));
    expect(bot.shop.refunds()).toEqual([]);
  });

  test("if a receipt is refused too, the customer still hears that something may have been done", async () => {
    const bot = await openStaffed(setup);
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    const card = await bot.card();
    bot.world.fail("post", "refused", 2);
    await bot.pressed(card, "Approve");
    expect(bot.read(spot)).toEqual([WAITING, expect.stringContaining("may have been done")]);
  });

  test("if the reply is refused, the receipt goes alone, and nobody is told to ask again", async () => {
    const bot = await openStaffed(setup);
    const spot = await bot.answered(() => bot.world.dm("Refund 42"));
    const card = await bot.card();
    bot.world.fail("post", "refused");
    await bot.pressed(card, "Approve");
    expect(bot.read(spot)).toEqual([WAITING, "✓ Done: Refund order (order: 42)"]);
  });
});

test("staff on Slack approve for, and talk to, a customer on Discord", async () => {
  const discord = await closing(startDiscord({ rateLimits: false }));
  const bot = await openStaffed(setups[0], { env: discord.env });
  await discord.listening();
  const spot = await bot.answered(() => discord.dm("Refund 42"));
  const card = await bot.card();
  await bot.pressed(card, "Approve");
  await bot.answered(() =>
    bot.world.reply(bot.threadOf(card), "reply: Sorry for the trouble.", bot.asStaff),
  );
  expect(discord.seen(spot).map(({ text }) => text)).toEqual([
    WAITING,
    DONE,
    expect.stringMatching(/\(support\):[\s\S]*Sorry for the trouble\.$/),
  ]);
  expect(discord.violations).toEqual([]);
});

test.each([
  ["with the bot", {}],
  ["past a limit", { limits: { turnsPerHour: 1 } }],
  ["with staff", {}],
])("%s, cancel stops even what was already approved, and its card says so", async (how, config) => {
  const bot = await openStaffed(setups[0], { config });
  const { world } = bot;
  const spot = await bot.answered(() => world.post(world.channels.listed, "Refund 1 and 2"));
  await bot.pressed(bot.cards()[0], "Approve");
  if (how === "with staff") await bot.answered(() => world.reply(spot, "Looking", bot.asStaff));
  await bot.answered(() => world.reply(spot, "cancel"));
  expect(bot.shop.requests).toEqual([]);
  expect(bot.cards().slice(0, 2)).toMatchObject(
    Array(2).fill({ buttons: [], text: expect.stringContaining("Withdrawn") }),
  );
  expect(
    bot
      .read(spot)
      .at(-1)
      .match(/because it was cancelled/g),
  ).toHaveLength(2);
});

test("an approved write that fails is told to both sides, and staff's words are not lost", async () => {
  const bot = await openStaffed(setups[0]);
  const { world } = bot;
  bot.shop.respond = () => 422;
  const spot = await bot.answered(() => world.post(world.channels.listed, "Refund 42"));
  await bot.answered(() => world.reply(spot, "Approving it, and sending a new board", bot.asStaff));
  await bot.pressed(bot.cards()[0], "Approve");
  expect(bot.read(spot).at(-1)).toBe("Not done, because it failed: Refund order (order: 42)");
  expect(bot.cards()[0].text).toMatch(/Approved by .* It failed: .*422/);
  await bot.pressed(bot.cards()[1], "Hand back");
  await bot.answered(() => world.reply(spot, "Thanks"));
  expect(bot.model.requests.at(-1).context).toContain("sending a new board");
});
