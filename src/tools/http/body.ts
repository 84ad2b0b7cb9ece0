import { isMapping, mapValues } from "../closed-schema.ts";
import { asText, fill, namesIn, soleName, type Values } from "./template.ts";

/** A body is filled in as a tree and only then written out, so no value can break its syntax. */
export function bodyTree(given: unknown): unknown {
  if (typeof given !== "string" || soleName(given)) return given;
  let rounded = false;
  let tree: unknown;
  try {
    tree = JSON.parse(given, (_, value) => {
      rounded ||= typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
      return value;
    });
  } catch {
    throw new Error('http.body: expected "key: value" lines, as in order: "{{order}}"');
  }
  if (rounded) throw new Error("http.body: a number this long would lose digits. Put it in quotes");
  return tree;
}

/** The placeholders in a body. Throws if one stands in a key. */
export function namesInBody(tree: unknown): string[] {
  if (typeof tree === "string") return namesIn(tree);
  if (typeof tree !== "object" || tree === null) return [];
  // YAML reads a bare {{order}} as a mapping whose key is "{ order }".
  if (Object.keys(tree).some((key) => /\{.*\}/.test(key))) {
    throw new Error('http.body: a placeholder must be a value in quotes, as in order: "{{order}}"');
  }
  return Object.values(tree).flatMap(namesInBody);
}

/** A placeholder that stands alone keeps its value's type, and vanishes if there is no value. */
export function renderBody(tree: unknown, values: Values): unknown {
  if (Array.isArray(tree)) {
    return tree.map((item) => renderBody(item, values)).filter((item) => item !== undefined);
  }
  if (isMapping(tree)) return mapValues(tree, (item) => renderBody(item, values));
  if (typeof tree !== "string") return tree;
  const name = soleName(tree);
  return name ? values(name) : fill(tree, (one) => asText(values(one)));
}
