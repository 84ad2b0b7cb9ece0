export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: number[]) => percentile(values, 0.5);

/** The median, then the least and the greatest. */
export function spread(values: number[], digits = 1): string {
  const [middle, least, greatest] = [median(values), Math.min(...values), Math.max(...values)].map(
    (value) => value.toFixed(digits),
  );
  return `${middle} (${least}–${greatest})`;
}

/** Round by round, so that the machine's changes of pace cancel out. */
export const ratios = (values: number[], others: number[]) =>
  values.map((value, round) => value / others[round]);

export const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

export function printTable(title: string, rows: (string | number)[][]): void {
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => `${row[at]}`.length)));
  console.log(`\n${title}`);
  for (const row of rows) {
    console.log(`  ${row.map((cell, at) => `${cell}`.padEnd(widths[at])).join("   ")}`.trimEnd());
  }
}
