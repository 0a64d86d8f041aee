import { refuse, type Problem } from "../engine/result";
import type { Translate } from "../presentation/perspective";
import type { Stat } from "../presentation/presenter";
import type { Rect, Shape } from "../presentation/shapes";
import { wordBareProblem } from "../presentation/wording";
import { open, type Action, type Opened } from "./actions";

// What a screen is made of. Foundry draws these as a window, and Roll20 as a chat card.

interface Named {
  /** Unique in its screen. A press finds its control by it, so a control that would do something else needs another. */
  readonly key: string;
  readonly label: string;
  readonly hint?: string;
  readonly disabled?: boolean;
  /** Whether a window opens with the cursor in this field. */
  readonly hasFocus?: boolean;
  /** The state that it was made for. A chat button outlives that, and does nothing once the stamp has changed. */
  readonly stamp?: string | number;
}

type Field<Value> = Named & { readonly value: Value; readonly placeholder?: string; onChange(value: Value): Action };
export type Option<Value = string> = {
  readonly value: Value;
  readonly label: string;
  readonly hint?: string;
  readonly color?: string;
};
/** Chat cannot draw shapes, and shows `areas` instead, which are in percent of the size. */
export type Picture = { readonly size: Rect; readonly shapes: readonly Shape[]; readonly areas: readonly Rect[] };

export interface Button extends Named {
  /** A Font Awesome name without its prefix. With the look `icon`, a window shows nothing else. */
  readonly icon?: string;
  readonly look?: "primary" | "icon";
  /** For a toggle, or the one of several that is in force. */
  readonly pressed?: boolean;
  /** Its label in chat, where the whole one would be too long. */
  readonly short?: string;
  readonly picture?: () => Picture;
  onPress(): Action;
}

interface Controls {
  button: Button;
  tick: Field<boolean>;
  /** `isLong` gives a box for pasting many lines. */
  text: Field<string> & { readonly isLong?: boolean; readonly suggestions?: readonly string[] };
  number: Field<number | undefined> & { readonly min: number; readonly max: number; readonly isSlider?: boolean };
  /** A `row` shows all options at once. Among `units`, Roll20 has the user click a token. */
  choice: Field<string> & { readonly options: readonly Option[]; readonly look?: "row" | "units" };
  /** Any number of units. */
  picks: Field<string[]> & { readonly options: readonly Option[] };
  /** Chat takes no files, and shows `inChat` instead. */
  file: Omit<Field<string>, "value"> & { accept: string; maxBytes: number; tooLarge: Problem; inChat?: string };
}

export type Control = { [Kind in keyof Controls]: Controls[Kind] & { readonly kind: Kind } }[keyof Controls];
/** A `detail` is only for chat, where the board is not in view. */
type Words = { readonly text: string; readonly look?: "heading" | "note" | "status" | "warning" | "detail" };

interface Section {
  /** `columns` puts its parts side by side, and a `grid` is for short fields. Chat has room for neither. */
  readonly layout: "column" | "row" | "columns" | "grid" | "tiles";
  readonly title?: string;
  readonly look?: "card" | "urgent";
  /** Whether a window starts with it folded away under its title. In chat a fold is a card of its own. */
  readonly fold?: "open" | "closed";
  /** In a window it is then a landmark with the class `bz-NAME`, and takes the focus from a button that is pressed. */
  readonly region?: string;
}

type ListItem = { lines: readonly string[]; note?: string; tag?: string; by?: string; isStruck?: boolean };
export type ListGroup = { readonly title?: string; readonly items: readonly ListItem[] };
/** Text that may be long, and so is worded only to be drawn. Chat shows `pageLength` items at a time. */
type List = { readonly look: "rules" | "log"; readonly pageLength?: number; groups(): readonly ListGroup[] };

/** A table. The first column holds the rows' labels. */
type Rows = { readonly columns: readonly string[]; readonly rows: readonly { label: string; cells: Part[] }[] };

export type Part =
  | Control
  | (Words & { readonly kind: "words" })
  | (Section & { readonly kind: "section"; readonly parts: readonly Part[] })
  | (Rows & { readonly kind: "rows" })
  | (List & { readonly kind: "list" })
  | { readonly kind: "stats"; readonly stats: readonly Stat[] }
  | { readonly kind: "template"; readonly partial: string; readonly data: object };

/** Lists are flattened and what is false is left out, so that a part can follow `&&`. */
export type Parts = Part | false | undefined | "" | readonly Parts[];
export const flatten = (parts: Parts): Part[] => (parts ? ("kind" in parts ? [parts] : parts.flatMap(flatten)) : []);

export const button = (part: Button): Part => ({ ...part, kind: "button" });
/** A button that opens a screen, whose name is its usual key. */
export const opener = (opened: Opened, part: Omit<Button, "key" | "onPress"> & { key?: string }): Part =>
  button({ key: opened.screen, ...part, onPress: () => open(opened) });
export const tick = (part: Controls["tick"]): Part => ({ ...part, kind: "tick" });
export const textField = (part: Controls["text"]): Part => ({ ...part, kind: "text" });
export const numberField = (part: Controls["number"]): Part => ({ ...part, kind: "number" });
export const picks = (part: Controls["picks"]): Part => ({ ...part, kind: "picks" });
export const fileField = (part: Controls["file"]): Part => ({ ...part, kind: "file" });
export const rows = (part: Rows): Part => ({ ...part, kind: "rows" });
export const list = (part: List): Part => ({ ...part, kind: "list" });
export const stats = (stats: readonly Stat[]): Part => ({ kind: "stats", stats });
export const words = (text: string, look?: Words["look"]): Part => ({ kind: "words", text, look });
export const warning = (t: Translate, problem: Problem): Part => words(wordBareProblem(t, problem), "warning");
export const section = (how: Section, ...parts: Parts[]): Part => ({ ...how, kind: "section", parts: flatten(parts) });
/** In a row of `bind` fields and buttons, Enter presses the primary one, and in chat each button asks for the fields. */
export const row = (...parts: Parts[]): Part => section({ layout: "row" }, parts);

export const column = (...parts: Parts[]): Part => section({ layout: "column" }, parts);
export const boxed = (...parts: Parts[]): Part => section({ layout: "column", look: "card" }, parts);
export const fold = (title: string, start: "open" | "closed", ...parts: Parts[]): Part =>
  section({ layout: "column", title, fold: start }, parts);

/** An option whose value is undefined stands for no choice. */
export function choice<Value extends string | number | undefined>(
  part: Field<Value> & Pick<Controls["choice"], "look"> & { readonly options: readonly Option<NoInfer<Value>>[] },
): Part {
  const textOf = (value: Value): string => String(value ?? "");
  const onChange = (text: string): Action => {
    const option = part.options.find(({ value }) => textOf(value) === text);
    return option ? part.onChange(option.value) : refuse({ code: "notOffered" });
  };
  const options = part.options.map((option) => ({ ...option, value: textOf(option.value) }));
  return { ...part, kind: "choice", value: textOf(part.value), options, onChange };
}

/** `value` is untrusted. For picks it is the one unit that is ticked or unticked. */
export function actionOf(control: Control | undefined, value: unknown): Action {
  const text = typeof value === "string" ? value : "";
  if (!control) return refuse({ code: "controlGone" });
  if (control.kind === "button") return control.onPress();
  if (control.kind === "tick") return control.onChange(value === true);
  if (control.kind === "number") {
    const { min, max } = control;
    if (typeof value !== "number") return control.onChange(undefined);
    const isWithin = Number.isInteger(value) && value >= min && value <= max;
    return isWithin ? control.onChange(value) : refuse({ code: "outOfBounds", min, max });
  }
  if (control.kind !== "picks") return control.onChange(text);
  if (!control.options.some((option) => option.value === text)) return refuse({ code: "notOffered" });
  const others = control.value.filter((id) => id !== text);
  return control.onChange(others.length < control.value.length ? others : [...others, text]);
}
