import { messageOf } from "../../core/errors.ts";
import { type Finding, failed, ok, unset } from "../../core/finding.ts";
import type { EmbeddingsSettings } from "../../knowledge/dense/embed.ts";
import { type Check, findingsOf } from "./check.ts";
import { notChecked, type Settings } from "./settings.ts";

/** A local server may first have to load the model. */
const MODEL_SECONDS = 60;
const EMBEDDINGS_MS = 25_000;

export async function examineModels({ config, lost }: Settings): Promise<Finding[]> {
  if (lost("model")) return [notChecked("The model")];
  if (config.models.length === 0) {
    const fix = "Put OPENAI_API_KEY, or OPENAI_BASE_URL and OPENAI_MODEL, in .env.";
    return [unset("There is no model, so answers are search only.", fix)];
  }
  const checks = config.models.map((settings, index): Check => {
    const key = index === 0 ? "model" : "fallbackModel";
    return {
      subject: settings.name,
      seconds: MODEL_SECONDS,
      async *run(signal) {
        const { checkModel } = await import("./model.ts");
        yield* checkModel(settings, key, config.limits, signal);
      },
    };
  });
  const [main = [], fallback = []] = await Promise.all(checks.map(findingsOf));
  return [...main, ...fallback.map((each) => ({ ...each, message: `Fallback: ${each.message}` }))];
}

async function checkEmbeddings(
  settings: EmbeddingsSettings,
  signal: AbortSignal,
): Promise<Finding> {
  const { connect } = await import("../../knowledge/dense/endpoint.ts");
  const who = `${settings.name} at ${new URL(settings.baseUrl).host}`;
  return connect(settings)(
    ["How do refunds work?", "Where is my parcel?"],
    EMBEDDINGS_MS,
    signal,
  ).then(
    () => ok(`${who} gives a vector for each text.`),
    (error: unknown) =>
      failed(
        `${who} failed: ${messageOf(error).replace(/\.$/, "")}.`,
        "Check embeddings.name, baseUrl and apiKey. Until then, search goes by words alone.",
      ),
  );
}

export async function examineEmbeddings({ config, lost }: Settings): Promise<Finding[]> {
  const { embeddings } = config;
  if (lost("embeddings")) return [notChecked("Embeddings")];
  if (!embeddings) return [];
  return findingsOf({
    subject: embeddings.name,
    async *run(signal) {
      yield await checkEmbeddings(embeddings, signal);
    },
  });
}
