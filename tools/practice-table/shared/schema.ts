import { applyChanges, deepClone, expandObject, isData, randomID, type Data } from "./data";

export type Source = Data & { _id: string };

/** Each kind of document, and the field that holds its collection in the world or in its parent. */
export const COLLECTIONS = {
  User: "users",
  Setting: "settings",
  Actor: "actors",
  Item: "items",
  ActiveEffect: "effects",
  Scene: "scenes",
  Token: "tokens",
  Region: "regions",
  Wall: "walls",
  Level: "levels",
  Combat: "combats",
  Combatant: "combatants",
  CombatantGroup: "groups",
  ChatMessage: "messages",
  JournalEntry: "journal",
  JournalEntryPage: "pages",
} as const;

export type Kind = keyof typeof COLLECTIONS;
export const isKind = (name: string): name is Kind => Object.hasOwn(COLLECTIONS, name);

export const WORLD_KINDS: Kind[] = [
  "User",
  "Setting",
  "Actor",
  "Item",
  "Scene",
  "Combat",
  "ChatMessage",
  "JournalEntry",
];

export const EMBEDDED: Partial<Record<Kind, Kind[]>> = {
  Actor: ["Item", "ActiveEffect"],
  Scene: ["Token", "Region", "Wall", "Level"],
  Combat: ["Combatant", "CombatantGroup"],
  JournalEntry: ["JournalEntryPage"],
};

export const DEFAULT_IMAGE = "icons/svg/mystery-man.svg";
const ownership = { default: 0 };

// prettier-ignore
const FIELDS: Record<Kind, Data> = {
  User: { name: "", role: 1, color: "#c9a24a", character: null },
  Setting: { key: "", value: "null" },
  Actor: { name: "", type: "npc", img: DEFAULT_IMAGE, system: {}, prototypeToken: {}, ownership, folder: null, _stats: {} },
  Item: { name: "", type: "base", img: DEFAULT_IMAGE, system: {}, sort: 0 },
  ActiveEffect: { name: "", img: null, statuses: [], disabled: false, duration: {}, changes: [] },
  Scene: {
    name: "", active: false, navigation: true, width: 4000, height: 3000, padding: 0.25, background: { src: null },
    backgroundColor: "#999999", tokenVision: true, fog: { exploration: true }, ownership, folder: null,
    grid: { type: 1, size: 100, distance: 5, units: "ft", color: "#000000", alpha: 0.2 },
  },
  Token: {
    name: "", x: 0, y: 0, elevation: 0, width: 1, height: 1, rotation: 0, sort: 0, alpha: 1, hidden: false,
    locked: false, disposition: -1, displayName: 0, texture: { src: DEFAULT_IMAGE }, actorId: null, actorLink: false,
    delta: {}, level: null,
  },
  Region: {
    name: "", color: "#4a90c9", shapes: [], behaviors: [], elevation: { bottom: null, top: null }, visibility: 0,
    locked: false,
  },
  Wall: { c: [0, 0, 0, 0], move: 20, sight: 20, door: 0, ds: 0 },
  Level: { name: "Level", background: { src: null, color: "#999999" }, elevation: { bottom: 0, top: 20 }, sort: 0 },
  Combat: { scene: null, active: false, round: 0, turn: null },
  Combatant: {
    tokenId: null, sceneId: null, actorId: null, name: "", img: null, initiative: null, hidden: false, defeated: false,
    group: null,
  },
  CombatantGroup: { name: "", initiative: null },
  ChatMessage: {
    author: null, content: "", flavor: "", speaker: {}, whisper: [], blind: false, rolls: [], style: 0, sound: null,
    timestamp: 0,
  },
  JournalEntry: { name: "", ownership, folder: null },
  JournalEntryPage: { name: "", type: "text", text: { content: "", format: 1 }, title: { show: true, level: 1 }, sort: 0 },
};

export function fieldsOf(kind: Kind): string[] {
  return ["_id", "flags", ...Object.keys(FIELDS[kind]), ...(EMBEDDED[kind] ?? []).map((child) => COLLECTIONS[child])];
}

/** The live array of one kind's sources within a parent, made if it is missing. */
export function sourcesIn(parent: Data, kind: Kind): Source[] {
  // Only `completeSource` fills these arrays.
  return (parent[COLLECTIONS[kind]] ??= []) as Source[];
}

/** Fills in ids and default values, for embedded documents too. */
export function completeSource(kind: Kind, data: Data): Source {
  const source = applyChanges({ flags: {}, ...deepClone(FIELDS[kind]) }, expandObject(data));
  for (const child of EMBEDDED[kind] ?? []) {
    source[COLLECTIONS[child]] = sourcesIn(source, child)
      .filter(isData)
      .map((entry) => completeSource(child, entry));
  }
  const _id = typeof source._id === "string" ? source._id : randomID();
  if (!/^[a-zA-Z0-9]{16}$/.test(_id)) throw new Error(`The ${kind} id "${_id}" is not 16 letters and digits.`);
  return { ...source, _id };
}

/** From version 14 every scene has a level, which holds its picture and colour. */
export function ensureLevel(scene: Data, background: Data = {}): void {
  const levels = sourcesIn(scene, "Level");
  if (levels.length === 0) levels.push(completeSource("Level", { _id: "defaultLevel0000", background }));
}

const NAMED: Kind[] = ["Actor", "Item", "Scene", "Region", "JournalEntry", "JournalEntryPage"];

/** Throws on what Foundry would refuse, and on fields that it might silently drop. */
export function validateFields(kind: Kind, data: Data, generation: number): void {
  const hasLevel = kind === "Level" || data.level || (Array.isArray(data.levels) && data.levels.length > 0);
  if (hasLevel && generation < 14) throw new Error("Version 13 has no levels.");
  const known = fieldsOf(kind);
  for (const [key, value] of Object.entries(data)) {
    const field = key.replace(/^[-=]=/, "");
    if (!known.includes(field)) throw new Error(`The practice table does not offer the ${kind} field "${field}".`);
    if (typeof FIELDS[kind][field] === "number" && !Number.isFinite(value)) {
      throw new Error(`${kind} validation errors: ${field} must be a finite number.`);
    }
  }
  if (NAMED.includes(kind) && data.name === "") throw new Error(`${kind} validation errors: name may not be blank.`);
}
