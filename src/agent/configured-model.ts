import type { Log } from "../core/log.ts";
import type { ModelSettings } from "./model/endpoint.ts";
import { Model } from "./model/model.ts";

interface Settings {
  models: ModelSettings[];
  limits: { modelSeconds: number; modelSilenceSeconds: number };
}

/** The model and its fallback, within the config's time limits. Undefined if none is set. */
export function configuredModel({ models, limits }: Settings, log: Log): Model | undefined {
  const deadlineMs = limits.modelSeconds * 1000;
  const silenceMs = limits.modelSilenceSeconds * 1000;
  return models.length > 0 ? new Model(models, { deadlineMs, silenceMs }, log) : undefined;
}
