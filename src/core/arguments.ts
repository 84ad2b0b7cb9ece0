/** Reads a call's arguments as the model wrote them, which is as nothing where there are none. */
export function readArguments(written: string): unknown {
  return JSON.parse(written.trim() || "{}");
}
