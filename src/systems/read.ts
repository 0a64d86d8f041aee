// A game system's data can have any shape, so each reader returns a default instead of throwing.

/** True for functions too, so that a class's static members can be read. */
export const isRecord = (value: unknown): value is Record<string, unknown> => Object(value) === value;

export function read(data: unknown, path: string): unknown {
  const step = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
  return path.includes(".") ? path.split(".").reduce(step, data) : step(data, path);
}

export function readText(data: unknown, path: string): string {
  const value = read(data, path);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** NaN unless there is a number, or a formula that starts with one. */
export const readNumber = (data: unknown, path: string): number => parseFloat(readText(data, path));

/** Systems store an array and prepare it as a Set. */
export function readList(data: unknown, path: string): unknown[] {
  const value = read(data, path);
  return Array.isArray(value) || value instanceof Set ? [...value] : [];
}

export function readEntries(data: unknown, path: string): [string, unknown][] {
  const value = read(data, path);
  return isRecord(value) ? Object.entries(value) : [];
}

export function readLevel(data: unknown, path: string): number {
  const level = readNumber(data, path);
  return Number.isSafeInteger(level) && level > 0 ? level : 0;
}
