import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { askFor } from "../../src/app/init/answers.ts";

const ALL = ["name", "knowledge", "baseUrl", "model"];

async function typing(text, given = {}) {
  const output = new PassThrough();
  const answers = await askFor(ALL, given, { input: new PassThrough().end(text), output });
  return { answers, shown: String(output.read()) };
}

test("Enter takes each default, and OpenAI's model is not asked for", async () => {
  expect((await typing("\n\n\n")).answers).toEqual({});
});

test("a faulty answer is asked for again, and one given by flag is not asked for", async () => {
  const typed = "\nlocalhost:1\n http://127.0.0.1:1/v1 \nqwen3\n";
  const { answers, shown } = await typing(typed, { name: "Acme" });
  expect(answers).toEqual({ name: "Acme", baseUrl: "http://127.0.0.1:1/v1", model: "qwen3" });
  expect(shown).toContain("Start it with http://");
  expect(shown).not.toContain("called");
});

test("input that ends early stops it", async () => {
  await expect(typing("Acme\n")).rejects.toThrow("Nothing was written");
});
