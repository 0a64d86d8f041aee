import type { Data } from "../shared/data";

// What the parts of the dnd5e stand-in share. They are sent to the clients as text, so each may use nothing from outside
// its own body but types.

export interface Fields extends Data {
  type?: string;
  override?: boolean;
  value?: string | number | null;
  long?: number | null;
  reach?: number | null;
  units?: string;
  template?: Fields;
}

export interface DamagePart {
  number?: number | null;
  denomination?: number | null;
  bonus?: string;
  types?: string[];
}

export interface Damage {
  value: number;
  type?: string;
  properties?: Set<string>;
}

export type Traits = Record<string, { value?: string[]; bypasses?: string[] } | undefined>;

export interface Dice {
  total: number;
  dice: { total: number }[];
  options: Data;
}

export interface RollConfig {
  parts?: string[];
  options: Data;
}

export interface Target {
  uuid: string;
  ac: number;
}

export interface Message {
  rolls: Dice[];
  isContentVisible: boolean;
  flags: { dnd5e?: { activity?: string; roll?: "attack" | "damage"; targets?: Target[] } };
}

export interface ActivitySource extends Data {
  type: string;
  name?: string;
  activation?: Fields;
  range?: Fields;
  target?: Fields;
  visibility?: { requireAttunement?: boolean };
}

export interface Usage extends Data {
  create?: { measuredTemplate?: boolean };
  consume?: { action?: boolean; spellSlot?: boolean };
}

export interface Activity extends ActivitySource {
  id: string;
  item: ItemDocument;
  canUse: boolean;
  use(usage?: Usage, dialog?: Data, message?: Data): Promise<unknown>;
  rollAttack(config?: Data, dialog?: Data, message?: Data): Promise<unknown>;
  rollDamage(config?: Data, dialog?: Data, message?: Data): Promise<unknown>;
  /** The stand-in's own. */
  damageParts(): DamagePart[];
  planTeleport(): Promise<unknown>;
}

export interface ItemFields extends Data {
  level?: number;
  attuned?: boolean;
  damage?: { base?: DamagePart };
  range?: Fields;
}

export interface PreparedItem extends ItemFields {
  activities: Map<string, Activity> & { contents: Activity[] };
  attackModes: Choice[];
  linkedActivity: Activity | null;
}

export interface ItemDocument {
  id: string;
  uuid: string;
  isOwner: boolean;
  name: string;
  type: string;
  actor: ActorDocument;
  flags: { dnd5e?: { cachedFor?: string } };
  system: PreparedItem;
  _source: {
    system: ItemFields & { type?: Fields; properties?: string[]; activities?: Record<string, ActivitySource> };
    effects?: { type: string; disabled?: boolean; changes: { key: string; mode: number; value: string }[] }[];
  };
  clone(changes: Data, options: { keepId: true }): ItemDocument;
  use(usage?: Usage, dialog?: Data, message?: Data): Promise<unknown>;
}

export interface ActorFields {
  attributes: { hp: { value: number; max: number; temp?: number | null }; ac: { value: number }; prof: number };
  abilities: Record<string, { mod: number }>;
  traits?: Traits;
  resources?: { legact?: { spent: number } };
}

export interface ActorDocument {
  uuid: string;
  system: ActorFields;
  effects: { contents: { disabled: boolean; _source: { changes?: { key: string; value: string }[] } }[] };
  name: string;
  items: { contents: ItemDocument[]; get(id: string | undefined): ItemDocument | undefined };
  sheet: { render(options: { force: true }): Promise<unknown> };
  _source: {
    system: {
      attributes?: { movement?: Data; hp?: { value?: number; max?: number | null }; ac?: { flat?: number | null } };
      abilities?: Record<string, { value: number } | undefined>;
      details?: { cr?: number };
    };
  };
  update(changes: Data): Promise<unknown>;
  applyDamage(damage: number | Damage[]): Promise<unknown>;
}

export interface Choice {
  value: string;
  label: string;
}

export type Ask = (title: string, choices: Choice[], preset?: string) => Promise<string | null>;

export interface PlacedToken {
  actor: ActorDocument | null;
  planMovement(options: Data): Promise<{ id: string } | null>;
  document: { startMovement(id: string): Promise<boolean> };
}

type ActivityClass = new (item: ItemDocument, data: ActivitySource) => Activity;

/** The globals of a client that the stand-in uses. */
export interface Host {
  Hooks: Record<"call" | "callAll", (hook: string, ...args: unknown[]) => boolean> & {
    on(hook: string, handler: (...args: never[]) => unknown): number;
  };
  Actor: { prototype: object };
  Item: { prototype: object };
  Roll: new (formula: string, data?: Data, options?: Data) => { evaluate(): Promise<Dice> };
  fromUuidSync(uuid: string): unknown;
  ChatMessage: { create(data: Data): Promise<unknown>; getSpeaker(speaking: { actor: object }): Data };
  CONFIG: {
    DND5E: { activityTypes: Record<string, { documentClass: ActivityClass }>; damageTypes: Data };
    specialStatusEffects: Data;
    statusEffects: Data[];
  };
  canvas: { tokens?: { controlled: PlacedToken[] } };
  game: {
    system: { version: string };
    user: { isGM: boolean; targets: Set<PlacedToken> };
    messages: { contents: Message[] };
  };
  ui: { notifications: { error(text: string): void } };
  foundry: {
    utils: { escapeHTML(text: string): string; deepClone<Value>(value: Value): Value };
    applications: {
      api: { ApplicationV2: new (options: Data) => object; DialogV2: { wait(config: Data): Promise<string | null> } };
    };
  };
}
