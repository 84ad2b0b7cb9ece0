import { SetupError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Knowledge } from "../core/passages.ts";
import { calculate } from "../tools/calculate.ts";
import { requestHuman, submitTicket } from "../tools/desk-tools.ts";
import { loadTools } from "../tools/load.ts";
import { searchKnowledge } from "../tools/search-knowledge.ts";
import type { Tool } from "../tools/tool.ts";
import type { Config } from "./config/load.ts";

/** The built-in tools and the operator's. */
export async function openTools(
  config: Config,
  knowledge: Knowledge,
  hasOffice: boolean,
  log: Log,
): Promise<{ tools: Tool[]; close(): Promise<void> }> {
  const { webhook: url, headers } = config.tickets;
  const ticket = submitTicket(url ? { url, headers } : undefined);
  const builtIn: Tool[] = [searchKnowledge(knowledge), calculate, requestHuman, ticket];
  const reserved = builtIn.map(({ name }) => name);
  const own = await loadTools(config.tools, { folder: config.folder, log, reserved });
  const added = [...own.tools, ...config.givenTools];
  const names = [...reserved, ...added.map(({ name }) => name)];
  const taken = names.find((name, at) => names.indexOf(name) < at);
  if (taken) {
    await own.close();
    throw new SetupError(`A second tool is named ${taken}.`, "Rename the one given to startDesk.");
  }
  const stranded = added.filter(({ approval }) => approval === "staff").map(({ name }) => name);
  if (stranded.length > 0 && !hasOffice) {
    log.warn({ tools: stranded }, "There is no staff.channel, so nobody can approve these tools");
  }
  // A ticket that could go nowhere is not offered.
  const offered = builtIn.filter((tool) => tool !== ticket || hasOffice || url);
  return { tools: [...offered, ...added], close: () => own.close() };
}
