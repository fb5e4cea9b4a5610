// The values that IndexedDB can hold, as JSON: each is a plain value, or a kind with its content.

export type Storable = string | number | boolean | null | Storable[];

const VIEWS = { Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array };

function textOfBytes(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function bytesOf(text: Storable): ArrayBuffer {
  return Uint8Array.from(atob(String(text)), (character) => character.charCodeAt(0)).buffer;
}

async function tagged(kind: string, content: Iterable<unknown>): Promise<Storable> {
  return [kind, ...(await Promise.all([...content].map(toStorable)))];
}

/** Throws for what cannot leave the browser, such as a key for signing. */
export async function toStorable(value: unknown): Promise<Storable> {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "string") return value.isWellFormed() ? value : ["json", JSON.stringify(value)];
  if (typeof value === "number") return Number.isSafeInteger(value) ? value : ["number", String(value)];
  if (typeof value === "bigint") return ["bigint", String(value)];
  if (value === undefined) return ["undefined"];
  if (value instanceof Date) return tagged("date", [value.getTime()]);
  if (value instanceof Map) return tagged("map", value);
  if (value instanceof Set) return tagged("set", value);
  if (Array.isArray(value)) return tagged("list", value);
  if (value instanceof ArrayBuffer) return ["buffer", textOfBytes(new Uint8Array(value))];
  if (value instanceof Blob) return ["blob", textOfBytes(new Uint8Array(await value.arrayBuffer())), value.type];
  if (ArrayBuffer.isView(value) && Object.hasOwn(VIEWS, value.constructor.name)) {
    return [value.constructor.name, textOfBytes(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))];
  }
  if (Object.getPrototypeOf(value) === Object.prototype) return tagged("object", Object.entries(value));
  throw new Error("it cannot be copied");
}

export function fromStorable(storable: Storable): unknown {
  if (!Array.isArray(storable)) return storable;
  const [tag, ...content] = storable;
  const kind = String(tag);
  const [first, second] = content;
  const items = (): unknown[] => content.map(fromStorable);
  const makers: Record<string, () => unknown> = {
    json: () => JSON.parse(String(first)),
    number: () => Number(first),
    bigint: () => BigInt(String(first)),
    undefined: () => undefined,
    date: () => new Date(fromStorable(first) as number),
    map: () => new Map(items() as [unknown, unknown][]),
    set: () => new Set(items()),
    list: items,
    buffer: () => bytesOf(first),
    blob: () => new Blob([bytesOf(first)], { type: String(second) }),
    object: () => Object.fromEntries(items() as [string, unknown][]),
  };
  return Object.hasOwn(makers, kind) ? makers[kind]() : new VIEWS[kind as keyof typeof VIEWS](bytesOf(first));
}
