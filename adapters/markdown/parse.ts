import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfm } from "micromark-extension-gfm";
import { type Block, textOf } from "./blocks.ts";
import { clean } from "./clean.ts";
import { flatten } from "./flatten.ts";
import { hideLiterals } from "./literals.ts";
import { plainBlock, sections } from "./sections.ts";

// One tilde is a range or a home folder far more often than a deletion.
const GFM = gfm({ singleTilde: false });

/**
 * Bare addresses are left to `findLinks`, which is also why GFM's transform is dropped below.
 * Merely disabled, these would still stop the parser at every word.
 */
function withoutAutolinks(text: typeof GFM.text = {}): typeof GFM.text {
  const entries = Object.entries(text).flatMap(([code, constructs]) => {
    const kept = [constructs ?? []].flat().filter(({ name }) => !name?.endsWith("Autolink"));
    return kept.length > 0 ? [[code, kept]] : [];
  });
  return Object.fromEntries(entries);
}

const SYNTAX: Options = {
  extensions: [
    { ...GFM, text: withoutAutolinks(GFM.text) },
    cjkFriendlyExtension(),
    // HTML stays text, so `<your-token>` shows and hides nothing after it.
    { disable: { null: ["htmlFlow", "htmlText"] } },
  ],
  mdastExtensions: gfmFromMarkdown().filter((extension) => !extension.transforms),
};

const MAY_BE_MARKUP = /[\\`*_~[<&|]|^(?:[-+=#>: \t]|\d+[.)])|[ \t]$/m;

/**
 * Reads any text as Markdown, in bounded time. Tables wider than `gridWidth` columns become lists.
 * Only blank text gives no blocks.
 */
export function parse(markdown: string, gridWidth: number): Block[] {
  const source = clean(markdown);
  if (source.trim() === "") return [];
  if (!MAY_BE_MARKUP.test(source)) {
    return source
      .split(/\n{2,}/)
      .filter((paragraph) => paragraph.trim())
      .map((paragraph) => plainBlock(paragraph));
  }
  const blocks = [...sections(source)]
    .flatMap((section) => {
      if (typeof section !== "string") return [section];
      const hidden = hideLiterals(section);
      return flatten(fromMarkdown(hidden, SYNTAX), hidden, gridWidth);
    })
    .filter((block) => block.marker || textOf(block.spans).trim());
  return blocks.length > 0 ? blocks : [plainBlock(source)];
}
