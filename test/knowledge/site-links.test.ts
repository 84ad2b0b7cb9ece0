import { expect, test } from "vitest";
import { folderWith, open } from "./folder.ts";

const BASE = "https://example.com/help";
const openWith = async (files) => open({ path: await folderWith(files), baseUrl: BASE });

test.each([
  ["a/README.md", "", `${BASE}/a/`],
  ["a/b.md", "---\nurl: /gift-cards/\n---\n", `${BASE}/gift-cards/`],
  ["a/b.md", "---\nurl: /help/gift-cards\n---\n", `${BASE}/gift-cards`],
  ["a/b.mdx", "---\nslug: cards\n---\n", `${BASE}/a/cards`],
  [
    "a/b.md",
    '+++\nslug = "cards"\nauthor = "Hidden"\n[params]\nurl = "/x"\n+++\n',
    `${BASE}/a/cards`,
  ],
])("%s with %j is published at %s", async (name, front, url) => {
  const { first, warnings } = await openWith({ [name]: `${front}Vouchers never expire.` });
  expect(await first("vouchers")).toMatchObject({ url, text: "Vouchers never expire." });
  expect(warnings).toEqual([]);
});

test("relative links lead where the site's would, except in code", async () => {
  const text =
    "Vouchers: [a](./ship.md#fees), [b](../index.md), [c](/forms/gift), [d](#top), `[e](x.md)`.";
  const { first } = await openWith({ "a/b.md": text });
  expect((await first("vouchers")).text).toBe(
    `Vouchers: [a](${BASE}/a/ship#fees), [b](${BASE}/), [c](https://example.com/forms/gift), [d](#top), \`[e](x.md)\`.`,
  );
});

test.each(["---\ndraft: true\n---", "---\npublished: false\n---", "+++\ndraft = true\n+++"])(
  "%j keeps an article from customers, and says so",
  async (front) => {
    const { first, warnings } = await openWith({
      "a.md": `${front}\nUnreleased pricing.`,
      "b.md": "---\ndraft: false\n---\nPublic pricing.",
    });
    expect((await first("unreleased pricing")).text).toBe("Public pricing.");
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/a\.md.*draft/) }]);
  },
);

test.each([
  ["[g]: ./setup.md", `[g]: ${BASE}/a/setup`],
  ['[g]:  ../index.md#top "Home"', `[g]:  ${BASE}/#top "Home"`],
  ["[g]: <late fees.md>", `[g]: <${BASE}/a/late%20fees>`],
  ["[`g`]: setup.md", `[\`g\`]: ${BASE}/a/setup`],
  ["[a](<late fees.md>)", `[a](<${BASE}/a/late%20fees>)`],
  ["[g]: https://example.org/a.md"],
  ["[g]: ask us first"],
  ["[^1]: Monthly"],
  ["```\n[g]: setup.md\n```"],
])("the link in %j is resolved only if it is a relative one", async (typed, resolved = typed) => {
  const lead = "Vouchers: see [g], [`g`] and[^1].";
  const { first } = await openWith({ "a/b.md": `${lead}\n\n${typed}` });
  expect((await first("vouchers")).text).toBe(`${lead}\n\n${resolved}`);
});
