import { type Finding, failureOf } from "../../core/finding.ts";
import type { ToolSettings } from "../../tools/load.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Config } from "../config/load.ts";
import { openTools } from "../tools.ts";
import { noLog } from "./check.ts";

export interface Loading {
  tools: Pick<Tool, "name" | "approval">[];
  fault?: Finding;
}

/** Loads one entry of `tools` as `start` does, and calls nothing. */
export async function loadEntry(config: Config, entry: ToolSettings): Promise<Loading> {
  const open = (tools: ToolSettings[]): ReturnType<typeof openTools> =>
    openTools({ ...config, tools }, { search: async () => [] }, true, noLog);
  try {
    const builtIn = (await open([])).tools.map(({ name }) => name);
    const { tools, close } = await open([entry]);
    await close();
    const own = tools.filter(({ name }) => !builtIn.includes(name));
    return { tools: own.map(({ name, approval }) => ({ name, approval })) };
  } catch (error) {
    return { tools: [], fault: failureOf(error) };
  }
}
