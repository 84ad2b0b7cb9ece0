import { expect, test } from "vitest";
import { read } from "./reading.ts";

test.each([
  "---\ntitle: Prices: next year\ndraft: true\n---",
  '---\ntitle: "Prices\nPublished: "no" # until May\n---',
  "---\ntitle: Prices\n  draft: true\n---",
  "---\ndraft:true\n---",
  "---\n标题: 价格\ndraft: true\n---",
  "---\n标题：价格\ndraft: true\n---",
  "---\nsidebar.label: Prices\ndraft: true\n---",
  "---\n{ title: Prices, draft: true }\n---",
  "+++\npublished = false\n+++",
  '+++\n  "draft"\t= true # until May\n+++',
])("%j marks a draft", async (front) => {
  await expect(read(".md", `${front}\nText.`)).rejects.toThrow("marks it as a draft");
});

test.each([
  "---\n标题: 价格\ntitle: Prices\n---",
  "---\nsidebar.label: Fees\ntitle: Prices\n---",
  "---\ntitle: Prices\ncomments:\n  draft: true\n---",
  '+++\ntitle = "Prices"\npublished = 2024-05-01\n  [comments]\n  draft = true\n+++',
])("%j is the front matter of a public article", async (front) => {
  const article = { title: "Prices", text: "Text.", warnings: [] };
  expect(await read(".md", `${front}\nText.`)).toMatchObject(article);
});

test.each(["Welcome.", "See https://example.com", "We are closed. Reason: a holiday."])(
  "%j between two rules is text",
  async (line) => {
    expect((await read(".md", `---\n${line}\n\n---\nText.`)).text).toBe(`${line}\n\nText.`);
  },
);
