import type { LogEntry } from "../../authority/log";
import type { SceneSetup } from "../../authority/scene-setup";
import type { Battle, Unit } from "../../engine/battle";
import type { Action } from "../../presentation/action-menu";
import type { Perspective } from "../../presentation/perspective";
import type { Health, Prompt } from "../../presentation/presenter";
import type { Point, Rect, Shape } from "../../presentation/shapes";
import type { AnyCommand } from "../../rules";
import type { Opened } from "../../screens/actions";
import type { Warnings } from "../core/module";
import type { Section } from "../core/templates";
import type { SetupContext } from "../scene/setup";
import type { TokenMover } from "../scene/tokens";
import type { Fight, SystemHooks } from "./fight";

export type { Section };
export type { TurnKeeper } from "./fight";

export interface FightContext {
  readonly fight: Fight;
  readonly view: Perspective;
  /** The panel's selected unit, or the sheet's. */
  readonly unit: Unit | undefined;
}

/** A button of a plugin's own. Its legal choices are lit on the board, and a click on one calls `choose`. */
export interface PluginAction extends Action {
  choose(command: AnyCommand): Promise<unknown>;
}

/** Something on the canvas that can be dragged. A `shift` is how far it has come, in scene pixels. */
export interface Handle {
  readonly shapes: readonly Shape[];
  readonly cursor: string;
  covers(point: Point): boolean;
  preview(shift: Point): Shape[];
  drop(shift: Point): Promise<unknown>;
}

type HandlerName = "press" | "openScreen" | "toggleBoard" | "useItem" | "setHitPoints" | "tickHit" | "applyHits";

/** What a rule set, the game system or the table check adds to the common Foundry layer. */
export interface RuleSetPlugin extends SystemHooks {
  /** The rule sets that it serves; all, if absent. */
  readonly rules?: readonly string[];

  /** Options in force until the GM sets their own. */
  defaultOptions?(): Readonly<Record<string, unknown>>;
  /** More fields for a token's unit. `battle` is null when the battle is about to begin. */
  recruit?(context: SetupContext, token: TokenDocument, battle: Battle | null): object;
  /** Shows the saved battle in Foundry, beyond token positions. Runs on the executing tab, and must be safe to repeat. */
  pushToHost?(fight: Fight): Promise<unknown>;
  /** Runs on one tab as a combat is deleted, and before a battle gives way to a new one on another scene. */
  onFightOver?(fight: Fight): Promise<unknown>;
  /** Runs before a battle goes on as it is on another scene. */
  onSceneLeft?(fight: Fight): Promise<unknown>;
  /** Asked on the sender's tab before a button or drag sends a command. */
  confirm?(fight: Fight, command: AnyCommand): Promise<boolean>;
  /** Changes to the data of the ready-made scene. */
  readyScene?(): Scene.UpdateData;

  /** More to draw over the board. */
  marks?(fight: Fight, tokens: ReadonlyMap<string, Rect>): Shape[];
  /** What the user can drag on the canvas just now. */
  handles?(context: SetupContext): Handle[];

  /** What the game system's card says of the roll that an entry logs. */
  resultOfRoll?(fight: Fight, entry: LogEntry): string | undefined;
  /** A unit's HP, if the viewer may see it. */
  healthOf?(fight: Fight, unit: Unit): Health | undefined;

  /** Shown under the unit's name in the panel, and on the unit sheet. */
  panelSection?(context: FightContext): Section | undefined;
  sheetSection?(context: FightContext): Section | undefined;
  /** Embedded in the scene setup. */
  readonly setupScreen?: Opened;
  /** Buttons of its own in the bar of actions, and the list of the one that is opened. */
  panelActions?(context: FightContext): Section | undefined;
  panelOptions?(context: FightContext): Section | undefined;
  /** Shown inside a prompt's card. */
  promptSection?(context: FightContext, prompt: Prompt): Section | undefined;
  /** Shown under the action buttons. */
  panelFooter?(context: FightContext): Section | undefined;
  /** Shown in the panel's GM tools, which are folded away. */
  gmTools?(context: FightContext): Section | undefined;
  /** The keys of the action buttons that its own buttons replace. */
  replacesActions?(context: FightContext): readonly string[];
  /** The opened button, if it is one of its own. */
  openedAction?(context: FightContext): PluginAction | undefined;
  /** Run by `data-action="plugin" data-do="NAME"` on a click, and by `data-change="NAME"` on a change. */
  readonly handlers?: Readonly<Partial<Record<HandlerName, (target: HTMLElement) => unknown>>>;
  /** Called after each render of a window that may hold its sections. */
  onRender?(element: HTMLElement): void;
}

export class Plugins {
  readonly all: RuleSetPlugin[] = [];
  private readonly systems = new Map<string, SystemHooks>();

  add(...plugins: RuleSetPlugin[]): void {
    this.all.push(...plugins);
    this.systems.clear();
  }

  serving(rules: string): RuleSetPlugin[] {
    return this.all.filter((plugin) => plugin.rules?.includes(rules) ?? true);
  }

  /** The first answer that any of a rule set's plugins gives. */
  first<Answer>(rules: string, ask: (plugin: RuleSetPlugin) => Answer | undefined): Answer | undefined {
    for (const plugin of this.serving(rules)) {
      const answer = ask(plugin);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  /** The hooks of the game system, under a rule set that uses one. No two plugins have the same one. */
  system(rules: string): SystemHooks {
    const hooks = this.systems.get(rules) ?? this.gather<SystemHooks>(rules, (plugin) => plugin);
    this.systems.set(rules, hooks);
    return hooks;
  }

  /** Merges the answers of a rule set's plugins. */
  gather<Part extends object>(rules: string, ask: (plugin: RuleSetPlugin) => Part | undefined): Partial<Part> {
    return Object.assign({}, ...this.serving(rules).map(ask));
  }
}

/** What all of a tab's combats share. */
export interface Services {
  readonly plugins: Plugins;
  readonly warnings: Warnings;
  readonly mover: TokenMover;
}

export function defaultOptions(plugins: Plugins, { rules }: SceneSetup): Readonly<Record<string, unknown>> {
  return plugins.gather(rules, (plugin) => plugin.defaultOptions?.());
}
