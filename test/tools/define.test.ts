import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../src/index.ts";
import { fromJsonSchema } from "../../src/tools/json-schema.ts";
import { call, strings } from "./support.ts";

const define = (more) => defineTool({ name: "tool", description: "A tool.", run() {}, ...more });
const parser = (parameters) => define({ parameters }).parse;

test("a tool is a write for staff to approve, even where a setting is undefined", () => {
  expect(define({ approval: undefined, effect: undefined })).toMatchObject({
    effect: "write",
    approval: "staff",
    schema: { type: "object", properties: {} },
  });
});

test.each([
  [{ privat: true }, "defineTool(tool): privat: unknown key. The keys are: name, description,"],
  [{ description: " " }, "description: expected some text"],
  [{ run: undefined }, "run: expected a function"],
  [{ approval: "manager" }, /approval: .*"none"\|"customer"\|"staff"/],
  [{ parameters: z.string() }, "parameters: expected z.object({ … })"],
  [{ parameters: { order: z.string() } }, "expected z.object({ … }) around these"],
  [{ parameters: { type: "array" } }, "parameters: expected type: object"],
  [{ parameters: { order: { type: "string" } } }, 'unknown keyword: "order"'],
  [{ parameters: { properties: { n: { maximun: 5 } } } }, 'unknown keyword: "maximun"'],
  [{ parameters: { properties: { n: { type: "int" } } } }, /properties.n.type must .* integer/],
  [{ parameters: { ...strings("a"), required: ["b"] } }, "b is required, but is not among"],
])("a faulty definition is explained: %#", (more, message) => {
  expect(() => define(more)).toThrow(message);
});

test.each([() => new Date().toISOString(), () => crypto.randomUUID()])(
  "a default that varies is refused where a call must be known again: %#",
  (varying) => {
    const parameters = z.object({ note: z.object({ at: z.string().default(varying) }) });
    expect(() => define({ parameters })).toThrow(/default changes.*in run/);
    expect(() => define({ parameters, effect: "read", approval: "staff" })).toThrow(/default/);
    expect(define({ parameters, effect: "read" }).parse({ note: {} }).note.at).toBeTruthy();
    expect(parser(z.object({ tags: z.array(z.string()).default(() => []) }))({})).toEqual({
      tags: [],
    });
  },
);

test("whatever run returns is a success", async () => {
  const loop = {};
  loop.self = loop;
  const results = ["text", { id: 2n ** 64n }, undefined, loop];
  expect(await Promise.all(results.map((result) => call(define({ run: () => result }))))).toEqual([
    "text",
    '{"id":"18446744073709551616"}',
    "Done.",
    "Done. The result could not be written as JSON.",
  ]);
});

test("every problem with the arguments is told at once", () => {
  const properties = {
    order: { type: "string" },
    amount: { type: "number", maximum: 100 },
    reason: { enum: ["late", "faulty"] },
    contact: { properties: { email: { type: "string", format: "email" } } },
  };
  const args = { amount: 101, reason: "x", contact: { email: "x", vip: 1 }, admin: true };
  expect(() => parser({ properties, required: ["order"] })(args)).toThrow(
    [
      "bad arguments.",
      "- order is missing",
      "- admin is not an argument. Leave it out; there are only: order, amount, reason, contact",
      "- amount must be <= 100",
      '- reason must be one of ["late","faulty"]',
      "- contact.vip is not an argument. Leave it out; there are only: email",
      '- contact.email must match format "email"',
    ].join("\n"),
  );
  expect(() => parser({ properties })([])).toThrow("- the arguments must be object");
});

test("defaults are filled in, and everyday money and patterns pass", () => {
  const properties = {
    amount: { type: "number", multipleOf: 0.01 },
    order: { type: "string", pattern: "^FW\\-\\d+$", default: "FW-1" },
    extra: { type: "object" },
  };
  const args = Object.freeze({ amount: 19.99, extra: { any: 1 } });
  expect(parser({ properties })(args)).toEqual({ ...args, order: "FW-1" });
});

test("properties listed through allOf and $ref are known, and no others", () => {
  const parse = parser({
    $defs: { line: strings("sku") },
    allOf: [strings("a"), { properties: { lines: { items: { $ref: "#/$defs/line" } } } }],
  });
  const args = { a: "x", lines: [{ sku: "y" }] };
  expect(parse(args)).toEqual(args);
  expect(() => parse({ b: 1 })).toThrow("b is not an argument");
  expect(() => parse({ lines: [{ price: 0 }] })).toThrow("lines.0.price is not an argument");
});

test("a server's schema may be of an older draft, with keywords of its own", () => {
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    properties: { pair: { items: [{ type: "string", format: "sku" }], "x-label": "Pair" } },
  };
  const { parse } = fromJsonSchema(schema, { foreign: true });
  expect(parse({ pair: ["a"] })).toEqual({ pair: ["a"] });
  expect(() => parse({ pair: [1] })).toThrow("pair.0 must be string");
});
