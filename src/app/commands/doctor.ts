import { SetupError } from "../../core/errors.ts";
import { type CommonOptions, configFrom } from "../options.ts";
import { print, printable, printJson } from "../output.ts";

export async function doctor(options: CommonOptions): Promise<void> {
  let finding: { status: string; message: string; fix?: string };
  try {
    configFrom(options);
    finding = { status: "ok", message: "The settings are valid." };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    finding = { status: "failed", message: error.message, fix: error.fix };
    process.exitCode = 1;
  }
  if (options.json) printJson({ part: "config", ...finding });
  else print(printable(`${finding.status}: ${finding.message}\n${finding.fix ?? ""}`).trim());
}
