export type Data = Record<string, unknown>;

/** True for object literals of any realm, since tests hand their own to clients in other contexts. */
export function isData(value: unknown): value is Data {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export const asData = (value: unknown): Data => (isData(value) ? value : {});

/** Parsed JSON can have a `__proto__` key, and writing through it would change every object. */
const isSafe = (key: string): boolean => key !== "__proto__" && key !== "==__proto__";

export function deepClone<T>(value: T): T {
  // Each branch rebuilds the shape that it was given.
  if (Array.isArray(value)) return value.map(deepClone) as T;
  if (!isData(value)) return value;
  const copy: Data = {};
  for (const key of Object.keys(value)) if (isSafe(key)) copy[key] = deepClone(value[key]);
  return copy as T;
}

export function getProperty(object: unknown, path: string): unknown {
  let value = object;
  for (const key of path.split(".")) {
    if (typeof value !== "object" || value === null || !(key in value)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

function expandValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(expandValue);
  return isData(value) ? expandObject(value) : value;
}

/** Turns dotted keys into nested objects at every depth, inside arrays too. */
export function expandObject(flat: Data): Data {
  const expanded: Data = {};
  for (const path of Object.keys(flat)) {
    const value = flat[path];
    // Every tab expands the whole language file, where hardly a key has a dot.
    if (!path.includes(".") && path !== "__proto__") {
      expanded[path] = expandValue(value);
      continue;
    }
    const keys = path.split(".");
    if (keys.includes("__proto__")) continue;
    const last = keys.pop() ?? path;
    keys.reduce((parent, key) => (parent[key] = asData(parent[key])), expanded)[last] = expandValue(value);
  }
  return expanded;
}

/** Applies an update in place: objects merge, arrays are replaced, `-=key` deletes and `==key` replaces. */
export function applyChanges(target: Data, changes: Data): Data {
  for (const key of Object.keys(changes).filter(isSafe)) {
    const value = changes[key];
    if (key.startsWith("-=")) Reflect.deleteProperty(target, key.slice(2));
    else if (key.startsWith("==")) target[key.slice(2)] = deepClone(value);
    else target[key] = isData(value) ? applyChanges(asData(target[key]), value) : deepClone(value);
  }
  return target;
}

/** The part of an update that would change something. */
export function diffChanges(source: Data, changes: Data): Data {
  const diff: Data = {};
  for (const key of Object.keys(changes).filter(isSafe)) {
    const value = changes[key];
    const old = source[key];
    if (key.startsWith("-=")) {
      if (value !== null) throw new Error(`The deletion key "${key}" must have the value null.`);
      if (key.slice(2) in source) diff[key] = null;
    } else if (isData(value) && isData(old)) {
      const inner = diffChanges(old, value);
      if (Object.keys(inner).length) diff[key] = inner;
    } else if (value !== undefined && JSON.stringify(value) !== JSON.stringify(old)) diff[key] = value;
  }
  return diff;
}

const ID_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

export function randomID(length = 16): string {
  return Array.from({ length }, () => ID_CHARACTERS[Math.floor(Math.random() * ID_CHARACTERS.length)]).join("");
}
