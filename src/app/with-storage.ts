import type { Log } from "../core/log.ts";
import type { Store } from "../core/store.ts";
import type { Config } from "./config/load.ts";
import { createLog } from "./log.ts";
import { type CommonOptions, configFrom } from "./options.ts";
import { openStorage, type Storage } from "./storage.ts";

export interface Opened {
  config: Config;
  log: Log;
  storage: Storage;
  store: Store;
}

/** Runs a command on the configured storage, and closes that however the command ends. */
export async function withStorage<T>(
  options: CommonOptions,
  command: (opened: Opened) => Promise<T>,
): Promise<T> {
  const config = configFrom(options);
  const log = createLog(config, "warn");
  const storage = await openStorage(config, log);
  try {
    return await command({ config, log, storage, store: storage.store });
  } finally {
    await storage.close();
  }
}
