/** Reads a call's arguments as the model wrote them, which is as nothing where there are none. */
export function readArguments(written: string): unknown {
  return JSON.parse(written.trim() || "{}");
}

/** JSON that does not depend on the order in which the model wrote the keys. */
export function canonical(written: string): string {
  return JSON.stringify(readArguments(written), (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
