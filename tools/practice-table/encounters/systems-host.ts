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
  planTeleport(): Promise<unknown>;
}

export interface ItemFields extends Data {
  level?: number;
  attuned?: boolean;
  range?: Fields;
}

export interface PreparedItem extends ItemFields {
  activities: Map<string, Activity> & { contents: Activity[] };
  attackModes: Choice[];
  linkedActivity: Activity | null;
}

export interface ItemDocument {
  id: string;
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

export interface ActorDocument {
  name: string;
  items: { contents: ItemDocument[]; get(id: string | undefined): ItemDocument | undefined };
  sheet: { render(options: { force: true }): Promise<unknown> };
  _source: { system: { attributes?: { movement?: Data } } };
}

export interface Choice {
  value: string;
  label: string;
}

export type Ask = (title: string, choices: Choice[], preset?: string) => Promise<string | null>;

export interface PlacedToken {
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
  Roll: new (formula: string) => { evaluate(): Promise<unknown> };
  ChatMessage: { create(data: Data): Promise<unknown>; getSpeaker(speaking: { actor: object }): Data };
  CONFIG: { DND5E: { activityTypes: Record<string, { documentClass: ActivityClass }> } };
  canvas: { tokens: { controlled: PlacedToken[] } };
  game: { system: { version: string } };
  ui: { notifications: { error(text: string): void } };
  foundry: {
    utils: { escapeHTML(text: string): string; deepClone<Value>(value: Value): Value };
    applications: {
      api: { ApplicationV2: new (options: Data) => object; DialogV2: { wait(config: Data): Promise<string | null> } };
    };
  };
}
