import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";
import { expect, test } from "vitest";

const PAGES = ["README.md", ...readdirSync("docs").map((name) => join("docs", name))].filter(
  (page) => page.endsWith(".md"),
);

function nodesIn(page) {
  const all = (node) => [node, ...(node.children ?? []).flatMap(all)];
  return all(fromMarkdown(readFileSync(page, "utf8")));
}

/** As GitHub makes them from the headings. */
function anchorsIn(page) {
  return nodesIn(page)
    .filter(({ type }) => type === "heading")
    .map((heading) => textOf(heading).toLowerCase())
    .map((text) => text.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

function resolves(page, link) {
  const [path, anchor] = link.split("#").map(decodeURIComponent);
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsIn(target).includes(anchor));
}

test.each(PAGES)("every relative link and anchor in %s resolves", (page) => {
  const links = nodesIn(page).flatMap(({ url }) => (url && !URL.canParse(url) ? url : []));
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});
