import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { type Finding, failureOf, ok, warning } from "../../core/finding.ts";
import { defaultWords } from "../../core/words.ts";
import { addressFrom, embeddingsFrom, modelsFrom } from "../config/environment.ts";
import { type Env, parseConfig } from "../config/file.ts";
import { type Config, loadConfig } from "../config/load.ts";
import type { FileConfig } from "../config/schema.ts";
import { readSettingsFile } from "../config/text-file.ts";

export interface Settings {
  config: Config;
  findings: Finding[];
  /** Whether a key of the config file is left out of `config` for a fault. */
  lost(key: keyof FileConfig): boolean;
}

const TOP_KEY = /^["']?(\w+)["']?[ \t]*:/;
const BEFORE_TOP_KEY = new RegExp(`(?=${TOP_KEY.source.replace("(", "(?:")})`, "m");
const EVERY_KEY = "*";

function attempt<T>(work: () => T, onFault: (error: unknown) => void): T | undefined {
  try {
    return work();
  } catch (error) {
    onFault(error);
    return undefined;
  }
}

/** Reads each top-level key by itself, so that even a slip in the YAML costs only that key. */
function soundKeys(file: string, env: Env, lost: Set<string>): FileConfig {
  const text = attempt(
    () => readSettingsFile(file),
    () => lost.add(EVERY_KEY),
  );
  const sound: Record<string, unknown> = {};
  for (const section of text?.split(BEFORE_TOP_KEY) ?? []) {
    const key = section.match(TOP_KEY)?.[1] as keyof FileConfig | undefined;
    const parsed = attempt(
      () => parseConfig(section, file, env),
      () => {
        lost.add(key ?? EVERY_KEY);
        // The API key may be meant for the server named here, and must go to no other.
        if (/base.?url/i.test(section)) lost.add("model");
      },
    );
    if (parsed && key) sound[key] = parsed[key];
    else if (parsed && /^\s*[^\s#-]/m.test(section)) lost.add(EVERY_KEY);
  }
  return { ...parseConfig("", file, env), ...sound };
}

/** As much of a config that does not load as can be trusted. */
function salvage(folder: string, file: string, env: Env, lost: Set<string>): Config {
  const settings = soundKeys(file, env, lost);
  const beside = (path: string): string =>
    resolve(dirname(file), path.replace(/^~(?=\/)/, homedir()).replaceAll("\\", "/"));
  const sources =
    settings.knowledge ?? (existsSync(beside("knowledge")) ? [{ path: "knowledge" }] : []);
  const models = attempt(
    () => modelsFrom(settings, env),
    () => lost.add("model"),
  );
  const embeddings = attempt(
    () => embeddingsFrom(settings, models ?? []),
    () => lost.add("embeddings"),
  );
  return {
    ...settings,
    knowledge: sources.map((source) =>
      "url" in source && source.url
        ? { ...source, url: source.url }
        : { path: beside(source.path ?? "") },
    ),
    usesExample: sources.length === 0,
    models: models ?? [],
    embeddings,
    words: defaultWords,
    retentionDays: undefined,
    folder: dirname(file),
    dataFolder: resolve(folder, ".deskhand"),
    env,
  };
}

/** Loads the config as `start` does. A fault in it is a finding, and the rest is still used. */
export function readSettings(folder: string, given: string | undefined, env: Env): Settings {
  const names = given === undefined ? ["deskhand.yaml", "deskhand.yml"] : [given];
  const file = names.map((name) => resolve(folder, name)).find(existsSync);
  const findings: Finding[] = [];
  const lost = new Set<string>(given !== undefined && !file ? [EVERY_KEY] : []);
  const report = (error: unknown): void => {
    const { message, ...rest } = failureOf(error);
    findings.push(...message.split("\n").map((line) => ({ ...rest, message: line })));
  };
  const config =
    attempt(() => loadConfig(folder, given, env), report) ??
    salvage(folder, file ?? resolve(folder, "deskhand.yaml"), env, lost);
  attempt(() => addressFrom(env), report);
  if (findings.length === 0) {
    findings.push(
      ok(file ? `${file} is valid.` : "There is no deskhand.yaml, so the defaults apply."),
    );
  }
  return { config, findings, lost: (key) => lost.has(key) || lost.has(EVERY_KEY) };
}

export function notChecked(what: string): Finding {
  return warning(`${what} could not be checked.`, "Mend the config first.");
}
