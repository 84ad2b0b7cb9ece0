import { Console } from "node:console";

/** Keeps what a tool module logs out of standard output, which may be JSON for another program. */
export function divertConsole(): void {
  globalThis.console = new Console(process.stderr);
}

export function print(line = ""): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: object): void {
  print(JSON.stringify(value));
}

/** Text from a customer, model or article, with nothing left that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

/** As in "1 message" and "2,000 messages". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const BAR_WIDTH = 30;

export function progressBar(label: string, done: number, total: number): string {
  const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * done) / Math.max(total, 1)));
  return `${label} ${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${done}/${total}`;
}
