// Installs and builds whatever is missing or out of date, so that a fresh clone needs one command.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** By content and not by date, since a checkout or a copy changes dates. */
function packagesMissing() {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(record)) return true;
  const [wanted, installed] = ["package-lock.json", record].map(
    (file) => JSON.parse(readFileSync(file, "utf8")).packages,
  );
  return Object.entries(wanted).some(
    ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
  );
}

if (packagesMissing()) {
  console.error("Installing packages…");
  // Standard input is left for the chat that follows.
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", {
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}
await import("./prepare.mjs");
