import type { SceneSetup } from "../authority/scene-setup";
import type { Battle, UnitOf } from "../engine/battle";
import type { Verdict } from "../engine/referee";
import type { Result } from "../engine/result";
import type { BattleEvent } from "../engine/vocabulary";
import type { AnyCommand, Choice, Command, CommandOf } from "../rules";
import type { Piece } from "./packing";
import type { Perspective, Translate } from "./perspective";
import type { Effect, Point, Rect, Shape } from "./shapes";

/** A button that sends a command. `icon` is a Font Awesome name without its prefix. */
export interface Button {
  readonly label: string;
  readonly command: Command;
  readonly icon?: string;
  /** A word or two for a row that already names the unit. */
  readonly short?: string;
  /** Whether a toggle is on, or a menu entry is selected. */
  readonly pressed?: boolean;
  readonly primary?: boolean;
}

/** One choice among several commands: a drop-down in Foundry, a row of buttons in chat. */
export interface Menu {
  readonly label: string;
  readonly entries: readonly Button[];
}

export type Control = Button | Menu;

export function toggle(label: string, icon: string, pressed: boolean, command: Command): Button {
  return { label, icon, pressed, command };
}

export function menuOf<Value>(
  label: string,
  commandFor: (value: Value) => Command,
  values: Iterable<Value>,
  current: NoInfer<Value> | undefined,
  name: (value: Value) => string = String,
): Menu {
  const entries = [...values].map((value) => ({
    label: name(value),
    command: commandFor(value),
    pressed: value === current,
  }));
  return { label, entries };
}

/** The whole numbers from 0. */
export const upTo = (most: number): number[] => Array.from({ length: most + 1 }, (_, index) => index);

export interface PromptList {
  readonly heading: string;
  readonly lines: readonly string[];
}

/** A card for the whole table. */
export interface Notice {
  readonly title: string;
  readonly lists: readonly PromptList[];
}

/** Something that the viewer is told or asked, beside the acting unit's own buttons. */
export interface Prompt {
  readonly title: string;
  readonly text?: string;
  /** Lists under the text, each with its heading. */
  readonly lists?: readonly PromptList[];
  /** The unit whose special action needs a ruling. Each host adds a button for its ruling form before the controls. */
  readonly ruling?: { readonly unit: string; readonly name: string };
  readonly controls?: readonly Control[];
  /** The id of a unit, if the prompt is shown only beside that unit's buttons. */
  readonly about?: string;
  /** Lets a host recognise the prompt and add its own controls. */
  readonly topic?: "chase" | "hits";
  /** Whether the fight waits for it. */
  readonly urgent?: boolean;
}

export interface Health {
  readonly value: number;
  readonly max: number | undefined;
  /** How much of the unit is left, from 0 to 100. */
  readonly percent: number;
}

/** A line of a unit's sheet. */
export interface Stat {
  readonly label: string;
  readonly value: string;
  readonly note?: string;
  readonly pips?: { readonly filled: number; readonly total: number };
  /** Whether it is also shown above the action buttons. */
  readonly headline?: boolean;
}

/** An option that the GM sets for a scene, worded by `option.<name>.label`, `.hint` and `.<choice>`. */
export interface OptionField {
  readonly name: string;
  /** The default, whose type selects the kind of input. Null means an optional number. */
  readonly initial: string | number | boolean | null;
  readonly choices?: readonly (string | number)[];
  readonly min?: number;
  readonly max?: number;
}

/** A line of the rules window, worded by `rules.<key>` with the options as its values. */
export interface RuleText {
  readonly key: string;
  /** Whether it is our ruling, and not the rule set's authors'. */
  readonly ours?: boolean;
}

/** A host's map, in its pixels. */
export interface SceneMap {
  readonly bounds: Rect;
  readonly cell: number;
  readonly hasSquares: boolean;
  /** The squares that the tokens cover, hidden ones aside. Without it the board fills its frame. */
  readonly crowd?: number;
}

/** Where a board lies on a host's map, in its pixels. `layout` is whatever more a rule set needs to draw it. */
export interface BoardFrame {
  readonly frame: Rect;
  /** The side of an ordinary token. */
  readonly cell: number;
  readonly direction: SceneSetup["direction"];
  readonly layout: unknown;
  readonly sideColors?: SceneSetup["sideColors"];
}

/** Where the tokens that the viewer can see are. */
export type TokenBoxes = ReadonlyMap<string, Rect>;

/** A kind of action with a button of its own, labelled by `action.<key>`. */
export interface ActionKind {
  readonly key: string;
  readonly icon: string;
  /** Whether the button sends its one command at once, instead of listing targets or places. */
  readonly direct?: boolean;
  /** Whether the button stays, disabled, when there is nobody to aim it at. */
  readonly aimed?: boolean;
  /** The refusal to show when the rules offer no such command. Without it, the button is removed. */
  readonly whenNone?: "noMoveLeft";
  /** Whether its places are lit before any button is opened. */
  readonly lit?: boolean;
}

export interface ChoiceText {
  readonly label?: string;
  readonly note?: string;
  /** Two or three words for the board, such as a chance to hit. */
  readonly tag?: string;
}

/** The result of dropping a token: the destination `at`, and a `command` if a plain move will not do. */
export type Drop = Result<{ at: unknown; stays: boolean; command?: Command }>;

/** Units that one area effect would cover. */
export interface Crowd {
  /** The name of all of them, and of where they are. */
  readonly label: string;
  readonly place: string;
  readonly ids: readonly string[];
}

/** A line or place that can have terrain. */
interface TerrainPlace {
  readonly at: string;
  readonly side?: string;
  readonly label: string;
}

/** How a rule set looks and reads, on any host. The members are methods for the same reason as `RuleSet`'s. */
export interface Presenter<B extends Battle = Battle> {
  readonly options: readonly OptionField[];
  /** Whether the board can run down as well as across. */
  readonly turnable?: boolean;
  /** In the order of their buttons. */
  readonly actions: readonly ActionKind[];
  /** With the scene's stored `layout`, only the rules that apply on it. */
  rules(options: Readonly<Record<string, unknown>>, layout?: unknown): RuleText[];

  /** `at` may be any value that a stored event holds, such as a zone that has since been deleted. */
  placeName(view: Perspective<B>, at: unknown): string;
  /** Words an event that needs more than `event.<type>`. `values` are its fields, already worded for the viewer. */
  wordEvent?(view: Perspective<B>, event: BattleEvent, values: Readonly<Record<string, string>>): string | undefined;
  /** The key of the button that offers a command, if not its type. Null leaves it out. */
  actionOf?(command: AnyCommand): string | null | undefined;
  describeChoice?(view: Perspective<B>, choice: Choice<AnyCommand>): ChoiceText;
  /** The units that stand shoulder to shoulder, by group. */
  huddles?(view: Perspective<B>): (readonly UnitOf<B>[])[];
  /** The GM's command that a player may ask for, to get her unit out of the fight. */
  escapeOf?(view: Perspective<B>, unit: UnitOf<B>): CommandOf<"runForIt" | "withdraw"> | false;
  crowds?(view: Perspective<B>): Crowd[];
  /** For the rules that have terrain: where it can lie, and the traits that are simply on or off. */
  readonly terrain?: {
    readonly switches: readonly ("cover" | "dark" | "difficult")[];
    places(view: Perspective<B>): TerrainPlace[];
  };
  prompts(view: Perspective<B>): Prompt[];
  /** How each objective stands, for the end of the fight. */
  objectives?(view: Perspective<B>, told: readonly BattleEvent[]): string[];
  stats(view: Perspective<B>, unit: UnitOf<B>): Stat[];
  /** For the forecast of a request: further values of a unit that it may change, and the route of a move. */
  declaredStats?(view: Perspective<B>, unit: UnitOf<B>): Stat[];
  routeLines?(view: Perspective<B>, verdict: Verdict): string[];
  /** Given a battle without its hidden units, gives the rule set's fields without anything that refers to them. */
  knownFields?(view: Perspective<B>): Partial<B>;
  /** For the rules that keep HP themselves. */
  healthOf?(view: Perspective<B>, unit: UnitOf<B>): Health;
  /** How far `other` is from `unit`, in words. */
  rangeName?(view: Perspective<B>, unit: UnitOf<B>, other: UnitOf<B>): string;
  /** The GM's controls on a unit's row of the seating queue, and on its sheet. */
  queueControls?(view: Perspective<B>, unit: UnitOf<B>): Control[];
  corrections(view: Perspective<B>, unit: UnitOf<B>): Control[];

  /** For a board that depends on the map's grid. */
  fitToMap?(boardFrame: BoardFrame, map: SceneMap): BoardFrame;
  /** Whether nothing ties this layout to the map, so that its board may be drawn smaller than its frame. */
  canShrink?(layout: unknown): boolean;
  /** The part of the map with the places, for a board that can be played with only some of them in view. */
  extentOf?(boardFrame: BoardFrame): Rect | undefined;
  /** The fields of the engine's setup that come from the scene. */
  setupFields?(boardFrame: BoardFrame): object;
  /** Validates an imported or saved layout, and converts it to a form that fits any map. */
  portableLayout(layout: unknown, frame?: Rect): Result<{ value: object }>;
  /** Where a unit joins a running fight, if its token was put at `point`. */
  entryPlace?(battle: B, boardFrame: BoardFrame, point: Point): unknown;

  /** The board itself. There is no view before combat starts. */
  draw(boardFrame: BoardFrame, t: Translate, view: Perspective<B> | null): Shape[];
  /** The marks on and between tokens. `focus` is the viewer's selected unit. */
  decorate?(view: Perspective<B>, boardFrame: BoardFrame, tokens: TokenBoxes, focus: UnitOf<B> | undefined): Shape[];
  /** The animation for an event other than an attack, such as a slip. */
  sweepOf?(event: BattleEvent, boardFrame: BoardFrame): Effect[];
  /** The centre of each token. One that is left out stays where it is. */
  arrange(battle: B, boardFrame: BoardFrame, pieceOf: (unit: UnitOf<B>) => Piece): Map<string, Point>;
  outline(battle: B, boardFrame: BoardFrame, unit: UnitOf<B>, at: unknown): Point[];
  /** `path` holds the token's centre at each waypoint after its start. */
  drop(view: Perspective<B>, boardFrame: BoardFrame, unit: UnitOf<B>, path: readonly Point[], tokens: TokenBoxes): Drop;
}

export function frameWithin(map: Rect, { x, y, width, height }: SceneSetup["frame"]): Rect {
  const [left, top] = [Math.min(x, 100 - width), Math.min(y, 100 - height)];
  return {
    x: map.x + (map.width * left) / 100,
    y: map.y + (map.height * top) / 100,
    width: (map.width * width) / 100,
    height: (map.height * height) / 100,
  };
}
