import type { AlignType } from "mdast";
import stringWidth from "string-width";
import { type Block, type Position, type Span, textOf, under } from "./blocks.ts";
import { shorten } from "./shorten.ts";

type Row = Span[][];

const GAP = "  ";
/** Longer headers are cut short in a list, which repeats them for every row. */
const LONGEST_LABEL = 60;

/** A table as an aligned grid if that fits and loses nothing, and otherwise as a list of rows. */
export function tableBlocks(
  rows: Row[],
  align: AlignType[],
  position: Position,
  gridWidth: number,
): Block[] {
  const needsText = (span: Span): boolean =>
    !!(span.url || span.strike) || /[\n\t]/.test(span.text);
  const text = rows.flat(2).some(needsText) ? undefined : grid(rows, align, gridWidth);
  return text ? [{ ...position, kind: "grid", spans: [{ text }] }] : list(rows, position);
}

function grid(rows: Row[], align: AlignType[], gridWidth: number): string | undefined {
  const cells = rows.map((row) => row.map(textOf));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) {
      if (cell.length > gridWidth * 4) return undefined;
      widths[column] = Math.max(widths[column] ?? 1, stringWidth(cell));
    }
  }
  const rule = widths.map((width) => "-".repeat(width));
  if (rule.join(GAP).length > gridWidth) return undefined;

  const pad = (cell: string, column: number): string => {
    const spare = (widths[column] ?? 0) - stringWidth(cell);
    const before = { left: 0, center: spare >> 1, right: spare }[align[column] ?? "left"];
    return " ".repeat(before) + cell + " ".repeat(spare - before);
  };
  return cells
    .toSpliced(1, 0, rule)
    .map((row) => row.map(pad).join(GAP).trimEnd())
    .join("\n");
}

function list([header = [], ...body]: Row[], position: Position): Block[] {
  // Labels cannot carry a link, a long header or that of an empty column, so those get a row.
  const plain = header.every(
    (cell, column) =>
      cell.length === 0 ||
      (body.some((row) => row[column]?.length) &&
        textOf(cell).length <= LONGEST_LABEL &&
        !cell.some((span) => span.url)),
  );
  const headerRow = plain ? [] : [item(header, [], position)];
  const labels = header.map((cell) => shorten(textOf(cell), LONGEST_LABEL));
  return [...headerRow, ...body.map((row) => item(row, labels, position))]
    .flat()
    .map((block, index) => ({ ...block, tight: index > 0 || position.tight }));
}

/** The row's first cell in bold, with the others beneath it. */
function item(row: Row, labels: string[], position: Position): Block[] {
  const head = { ...position, marker: "-" };
  return row
    .map((cell, column): Span[] => {
      const label = labels[column];
      if (!label || cell.length === 0) return cell;
      return [{ text: label + (/\p{sc=Han}$/u.test(label) ? "：" : ": ") }, ...cell];
    })
    .filter((spans) => spans.length > 0)
    .map((spans, index) =>
      index === 0
        ? { ...head, kind: "text", spans: spans.map((span) => ({ ...span, bold: true })) }
        : { ...under(head), marker: "-", kind: "text", spans },
    );
}
