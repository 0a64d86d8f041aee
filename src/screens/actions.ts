import type { Ledger } from "../authority/ledger";
import type { Participant } from "../authority/permission";
import type { Changes, Records } from "../authority/records";
import type { SceneSetup } from "../authority/scene-setup";
import type { Battle } from "../engine/battle";
import { refuse, type Problem, type Refusal, type Result } from "../engine/result";
import type { MapToken } from "../presentation/gridless/tokens";
import type { Perspective, Translate } from "../presentation/perspective";
import type { BoardFrame, Notice, TokenBoxes } from "../presentation/presenter";
import type { Command } from "../rules";

// What a screen reads from its host, and what it can have the host do.

declare module "../engine/result" {
  interface Problems {
    screens:
      | { code: "controlGone" | "notOffered" | "fightRunning" | "chaseNeedsParties" }
      | { code: "outOfBounds"; min: number; max: number };
  }
}

/** A scene in Foundry, a page in Roll20. `selected` are the ids of the tokens that the viewer has selected. */
export interface SceneOnTable {
  readonly id: string;
  readonly name: string;
  readonly records: Records;
  readonly setup: SceneSetup;
  readonly boardFrame: BoardFrame;
  readonly selected: readonly string[];
  /** The game system's, which hold where the GM has chosen nothing. */
  readonly defaultOptions?: Readonly<Record<string, unknown>>;
  /** Those of its running fights. Foundry can have several, and a saved one that waits while the scene is disabled. */
  readonly battles: readonly Battle[];
  readonly isOnHold?: boolean;
  readonly canHoldFights?: boolean;
  /** The ids of the tokens that the viewer has targeted, on a host that has targets. */
  readonly targeted?: readonly string[];
  tokenOf(id: string): MapToken | undefined;
  /** A stored Gridless layout, with the host's own shapes added to its zones. */
  withShapes?(layout: unknown): unknown;
}

export interface FightOnTable {
  readonly id: string;
  readonly ledger: Ledger;
  readonly view: Perspective;
  readonly boardFrame: BoardFrame;
  /** How many marks a screen may draw, on a host where each is slow to make. */
  readonly mostMarks?: number;
  playersOf(unitId: string): { id: string; name: string; isOnline: boolean }[];
  /** Where the units' tokens stand. */
  tokens(): TokenBoxes;
}

/** A user who is no GM. `character` is the name of their own, where the host knows it. */
export type Player = { readonly id: string; readonly name: string; readonly character?: string };

/** How things stand at this moment. `world` holds what outlasts a scene, such as the library. */
export interface Table {
  readonly t: Translate;
  readonly viewer: Participant;
  readonly world: Records;
  readonly scene?: SceneOnTable;
  readonly fight?: FightOnTable;
  players(): Player[];
}

/** A screen's name, and its draft: whom it is about, and what has been entered but not saved. */
export type Opened = { readonly screen: string; readonly draft: object };
export type Edited = Result<{ changes: Changes; news?: string }>;
/** What stops an action, if anything. Foundry answers later. Roll20 must be done before its handler returns. */
export type Outcome = Problem | undefined | Promise<Problem | undefined>;

export interface Host {
  send(command: Command): Outcome;
  /** The edit is worked out as it is saved, so that it starts from what the one before it left. */
  save(where: "scene" | "world", edit: (table: Table) => Edited): Outcome;
  /** No is the problem `cancelled`. */
  ask(question: string): Outcome;
  /** Tells the viewer, or else that player. */
  tell(text: string, playerId?: string): void;
  /** Tells everyone. */
  announce(notice: Notice): Outcome;
  download(name: string, text: string): void;
  redraft(draft: object): void;
  open(opened: Opened): void;
  close(): void;
  refuse(problem: Problem): void;
}

/** One that only changes the draft says so, since a window follows such a field key by key. */
export type Effect = ((host: Host) => Outcome) & { readonly draft?: object };
/** What a control does: its effects in turn, up to the first that is refused. */
export type Action = Effect | Refusal | false | undefined | readonly Action[];

export const send =
  (command: Command): Effect =>
  (host) =>
    host.send(command);
export const ask =
  (question: string): Effect =>
  (host) =>
    host.ask(question);
export const tell =
  (text: string, playerId?: string): Effect =>
  (host) =>
    void host.tell(text, playerId);
export const announce =
  (notice: Notice): Effect =>
  (host) =>
    host.announce(notice);
export const download =
  (name: string, text: string): Effect =>
  (host) =>
    void host.download(name, text);
export const open =
  (opened: Opened): Effect =>
  (host) =>
    void host.open(opened);
export const close: Effect = (host) => void host.close();

export function editScene(edit: (scene: SceneOnTable) => Edited): Effect {
  return (host) => host.save("scene", ({ scene }) => (scene ? edit(scene) : refuse({ code: "controlGone" })));
}

export function editWorld(edit: (world: Records) => Edited): Effect {
  return (host) => host.save("world", ({ world }) => edit(world));
}

export function perform(host: Host, ...[first, ...rest]: Action[]): Promise<void> | undefined {
  if (!first) return rest.length > 0 ? perform(host, ...rest) : undefined;
  if (typeof first === "object")
    return "error" in first ? void host.refuse(first.error) : perform(host, ...first, ...rest);
  const goOn = (problem: Problem | undefined): Promise<void> | undefined =>
    problem ? void (problem.code === "cancelled" || host.refuse(problem)) : perform(host, ...rest);
  const outcome = first(host);
  return outcome instanceof Promise ? outcome.then(goOn) : goOn(outcome);
}
