import type { SceneSetup } from "../authority/scene-setup";
import type { Battle, Unit } from "../engine/battle";
import type { Command } from "../engine/command";
import type { Action } from "../presentation/action-menu";
import type { Perspective } from "../presentation/perspective";
import type { BoardFrame } from "../presentation/presenter";
import type { Fight } from "./fights";

export interface FightContext {
  readonly fight: Fight;
  readonly view: Perspective;
  /** The unit in hand in the panel, or the sheet's. */
  readonly unit: Unit | undefined;
}

export interface SetupContext {
  readonly scene: Scene;
  readonly setup: SceneSetup;
}

/** A template and its data, to be shown inside one of the module's windows. */
export interface Section {
  readonly template: string;
  readonly data: object;
}

/** What a rule set or the game-system link adds to the common Foundry layer. Every member is optional. */
export interface Extension {
  /** The rule set that it serves; all, if absent. */
  readonly rules?: readonly string[];

  /** Changes to the boardFrame that follow from the scene: its `layout` above all. */
  boardFrame?(context: SetupContext, boardFrame: BoardFrame): Partial<BoardFrame>;
  /** Options in force until the GM sets their own. */
  defaultOptions?(rules: string): Readonly<Record<string, unknown>>;
  /** More fields for the engine's setup, such as `board`. */
  setup?(context: SetupContext): object;
  /** More fields for a token's unit. `battle` is null when the battle is about to begin. */
  recruit?(context: SetupContext, token: TokenDocument, battle: Battle | null): object;
  /** Whether the game system has the token out of the fight, as at 0 HP. */
  isSpent?(token: TokenDocument): boolean;
  /** Commands that bring the battle in step with the scene, asked for after each change to it. */
  upkeep?(fight: Fight): Command[];
  /** What follows from the saved battle, beyond token positions. Runs on the executing tab, and must be safe to repeat. */
  mirror?(fight: Fight): Promise<unknown>;
  /** Asked on the sender's tab before a button or drag sends a command. */
  confirm?(fight: Fight, command: Command): Promise<boolean>;
  /** Changes to the data of the ready-made scene. */
  readyScene?(): Scene.UpdateData;

  /** Shown above the action buttons, on the unit sheet, and in the scene setup. */
  panelSection?(context: FightContext): Section | undefined;
  sheetSection?(context: FightContext): Section | undefined;
  setupSection?(context: SetupContext): Section | undefined;
  /** The keys of the action buttons that its panel section stands in for. */
  replacesActions?(context: FightContext): readonly string[];
  /** The opened button, if it is one of its panel section's. Its legal choices are lit, and a click sends one. */
  openedAction?(context: FightContext): Action | undefined;
  /** Run by `data-action="extension" data-do="NAME"` on a click, and by `data-change="NAME"` on a change. */
  readonly handlers?: Readonly<Record<string, (target: HTMLElement) => unknown>>;
  /** Called after each render of a window that may hold its sections. */
  onRender?(element: HTMLElement): void;
}

const extensions: Extension[] = [];

export function extend(extension: Extension): void {
  extensions.push(extension);
}

/** With no rule set named, all of them. */
export function extensionsFor(rules?: string): Extension[] {
  return extensions.filter((extension) => rules === undefined || (extension.rules?.includes(rules) ?? true));
}

export function gather<Part extends object>(
  rules: string,
  ask: (extension: Extension) => Part | undefined,
): Partial<Part> {
  return Object.assign({}, ...extensionsFor(rules).map(ask));
}
