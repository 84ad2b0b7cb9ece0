import { expect, test } from "vitest";
import { button } from "../../src/desk/staff/presses.ts";
import { openCards } from "../../src/server/api/cards.ts";

test.each([
  ["approve", "approval"],
  ["send", "draft"],
  ["claim", "handoff"],
  ["back", "handoff"],
  ["teach", "teach"],
  ["publish", "teach"],
])("a card whose first button is %s is of the kind %s, whatever its id", (verb, kind) => {
  const cards = ["lesson1", "other"].map((id) => ({
    id,
    buttons: [button("", verb, id, "web-a")],
  }));
  const open = openCards({ platforms: [{ name: "web" }] }, { platform: "web" }, { cards });
  expect(open).toMatchObject([{ kind }, { kind }]);
});
