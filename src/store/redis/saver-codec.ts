import {
  type Checkpoint,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  compareWritesSortKeys,
  type PendingWrite,
  type SerializerProtocol,
  WRITES_IDX_MAP,
} from "@langchain/langgraph-checkpoint";

/** All or part of a conversation's hash. saver-scripts.ts describes the fields. */
export type Fields = Map<string, string>;

type StoredRecord = [Omit<Checkpoint, "channel_values">, CheckpointMetadata, string | null];
type StoredWrite = [path: string, task: string, index: number, channel: string, value: unknown];

const decoder = new TextDecoder();

export function addressOf(namespace: string, id: string): string {
  return JSON.stringify([namespace, id]);
}

export function partsOf(address: string): [namespace: string, id: string] {
  return JSON.parse(address);
}

/** The addresses of the checkpoints in `fields`. */
export function addressesIn(fields: Fields): string[] {
  const prefix = "record ";
  return [...fields.keys()]
    .filter((field) => field.startsWith(prefix))
    .map((field) => field.slice(prefix.length));
}

export function configOf(thread: string, namespace: string, id: string): CheckpointTuple["config"] {
  return { configurable: { thread_id: thread, checkpoint_ns: namespace, checkpoint_id: id } };
}

/** Whether JSON keeps all of it that matters, so that the far slower serialiser is not needed. */
function isPlain(value: unknown, depth: number): boolean {
  if (value === null || ["string", "number", "boolean"].includes(typeof value)) return true;
  // The depth also ends a cycle.
  if (typeof value !== "object" || depth > 20) return false;
  if (Array.isArray(value)) return value.every((item) => isPlain(item, depth + 1));
  if (Object.getPrototypeOf(value) !== Object.prototype || "lc" in value) return false;
  return Object.values(value).every((item) => item === undefined || isPlain(item, depth + 1));
}

/** Turns checkpoints into the text that Redis keeps, and back. */
export class Codec {
  readonly #serde: SerializerProtocol;

  constructor(serde: SerializerProtocol) {
    this.#serde = serde;
  }

  record(checkpoint: Checkpoint, metadata: CheckpointMetadata, parent?: string): Promise<string> {
    const { channel_values: _, ...rest } = checkpoint;
    return this.#dump([rest, metadata, parent ?? null] satisfies StoredRecord);
  }

  /** Each channel's name, followed by its value. */
  async values({ channel_values }: Checkpoint, channels: string[]): Promise<string[]> {
    const pairs = channels.map(async (name) => [name, await this.#dump([channel_values[name]])]);
    return (await Promise.all(pairs)).flat();
  }

  async writes(writes: PendingWrite[], task: string, path: string): Promise<string> {
    const lines = writes.map(async ([channel, value], position) => {
      const write: StoredWrite = [path, task, WRITES_IDX_MAP[channel] ?? position, channel, value];
      return `${await this.#dump(write)}\n`;
    });
    return (await Promise.all(lines)).join("");
  }

  async readWrites(lines: string): Promise<CheckpointPendingWrite[]> {
    const kept = new Map<string, StoredWrite>();
    for (const line of lines.split("\n").filter(Boolean)) {
      const write = await this.#load<StoredWrite>(line);
      const [, task, index] = write;
      // A task's first results stand. Its error, interrupt and resume, below zero, are replaced.
      if (index < 0 || !kept.has(`${index} ${task}`)) kept.set(`${index} ${task}`, write);
    }
    return [...kept.values()]
      .sort((a, b) => compareWritesSortKeys([a[0], a[1], a[2]], [b[0], b[1], b[2]]))
      .map(([, task, , channel, value]) => [task, channel, value]);
  }

  async readTuple(thread: string, address: string, fields: Fields): Promise<CheckpointTuple> {
    const read = (field: string): string => {
      const content = fields.get(field);
      if (!content) throw new Error(`the checkpoints of ${thread} lack the field ${field}`);
      return content;
    };
    const [rest, metadata, parent] = await this.#load<StoredRecord>(read(`record ${address}`));
    const sources: Record<string, string> = JSON.parse(read(`sources ${address}`));
    const values = Object.entries(sources).map(async ([channel, field]) => {
      const [value] = await this.#load<[unknown]>(read(field));
      return [channel, value];
    });
    const [namespace, id] = partsOf(address);
    return {
      config: configOf(thread, namespace, id),
      checkpoint: { ...rest, channel_values: Object.fromEntries(await Promise.all(values)) },
      metadata,
      ...(parent && { parentConfig: configOf(thread, namespace, parent) }),
      pendingWrites: await this.readWrites(fields.get(`writes ${address}`) ?? ""),
    };
  }

  /** Takes a list, because the serialiser always makes one line of JSON of a list. */
  async #dump(list: unknown[]): Promise<string> {
    if (list.every((value) => isPlain(value, 0))) return JSON.stringify(list);
    const [, bytes] = await this.#serde.dumpsTyped(list);
    return decoder.decode(bytes);
  }

  async #load<Value>(text: string): Promise<Value> {
    // The serialiser awaits every node of the tree, only to revive those marked with "lc".
    return text.includes('"lc":') ? this.#serde.loadsTyped("json", text) : JSON.parse(text);
  }
}
