import * as v from "valibot";
import { parse, refuse, type Refusal } from "../engine/result";
import type { Fields } from "../engine/schemas";
import type { TokenBoxes } from "../presentation/presenter";
import type { Shape } from "../presentation/shapes";
import type { Effect, Host, Opened, Table } from "./actions";
import { flatten, type Control, type Parts } from "./parts";

export type SceneTable = Table & Required<Pick<Table, "scene">>;
export type FightTable = Required<Table>;
type Tables = { world: Table; scene: SceneTable; fight: FightTable };

/** `foot` stays in sight while the rest scrolls. `marks` are drawn on the viewer's board while the screen is open. */
export type View = { readonly parts: Parts; readonly foot?: Parts; marks?(tokens: TokenBoxes): Shape[] };
/** Undefined once there is nothing left to show, which closes the screen. */
export type Shown = View | Refusal | undefined;

export interface Heading<Scope> {
  /** Its title is `screen.<name>` in the language file. */
  readonly name: string;
  readonly scope: Scope;
  readonly isForPlayers?: boolean;
  /** A screen with no window is a part of the panel, or of another card. One of no `width` lies over the panel. */
  readonly window?: { readonly icon: string; readonly width?: number; readonly height?: number };
  /** The fields of its draft that are kept for the next time it is opened. */
  readonly remembers?: readonly string[];
}

export interface Drafting<Draft> {
  redraft(changes: Partial<Draft>): Effect;
  /** The key, value and action of a field that edits that part of the draft. */
  bind<Key extends keyof Draft & string>(key: Key): { key: Key; value: Draft[Key]; onChange(to: Draft[Key]): Effect };
}

/** Filled as the script loads, since a chat button can only name its screen. */
export const SCREENS = new Map<string, Heading<keyof Tables> & { show(table: Table, draft: unknown): Shown }>();

/** Gives the function that names the screen to `open`. */
export function defineScreen<Scope extends keyof Tables, Entries extends v.ObjectEntries>(
  heading: Heading<Scope> & { readonly draft: Entries },
  build: (table: Tables[Scope], draft: Fields<Entries>, drafting: Drafting<Fields<Entries>>) => Shown,
): (draft?: Partial<Fields<Entries>>) => Opened {
  const isInScope = (table: Table): table is Tables[Scope] => table[heading.scope] !== undefined;
  function show(table: Table, given: unknown): Shown {
    if (!table.viewer.isGM && !heading.isForPlayers) return refuse({ code: "gmOnly" });
    const read = parse(v.object(heading.draft), given, "draft");
    if (!read.ok || !isInScope(table)) return undefined;
    const redraft = (changes: object): Effect => {
      const draft = { ...read.value, ...changes };
      return Object.assign((host: Host) => void host.redraft(draft), { draft });
    };
    return build(table, read.value, {
      redraft,
      bind: (key) => ({ key, value: read.value[key], onChange: (to) => redraft({ [key]: to }) }),
    });
  }
  SCREENS.set(heading.name, { ...heading, show });
  return (draft = {}) => ({ screen: heading.name, draft });
}

type GroundScreen = "event" | "request" | "ruling" | "roster";
type SharedScreen =
  "start" | "setup" | "library" | "layout" | "chase" | "terrain" | "orders" | "log" | "rules" | GroundScreen;
type FoundryOnly = "report" | "system" | "self-check";

/** Names a screen without importing it, since Foundry fetches it when it is first opened. Each host must define it. */
export const onDemand = (screen: SharedScreen | FoundryOnly): Opened => ({ screen, draft: {} });

export const showScreen = (table: Table, { screen, draft }: Opened): Shown => SCREENS.get(screen)?.show(table, draft);
export const viewIn = (shown: Shown): View | undefined => (shown && "parts" in shown ? shown : undefined);

/** The places in shared screens that a host may fill with parts of its own, by defining a screen of that name. */
export type Slot =
  `host.${"start" | "startFoot" | "setup" | "setupFoot" | "fitting" | "options" | "layout" | "layoutFoot" | "event" | "groundTools" | "tools"}`;

export const slot = (table: Table, name: Slot, draft: object = {}): Parts =>
  viewIn(showScreen(table, { screen: name, draft }))?.parts;

export function controlsIn(parts: Parts): Control[] {
  return flatten(parts).flatMap((part) => {
    if (part.kind === "rows") return controlsIn(part.rows.map(({ cells }) => cells));
    return part.kind === "section" ? controlsIn(part.parts) : "key" in part ? part : [];
  });
}

export const controlOf = (shown: Shown, key: string | undefined): Control | undefined =>
  controlsIn([viewIn(shown)?.parts, viewIn(shown)?.foot]).find((control) => control.key === key && !control.disabled);
