import type { Command } from "../rules/rule-sets";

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
