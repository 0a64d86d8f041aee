import * as v from "valibot";
import { canSee, type Participant } from "../../authority/permission";
import { findUnit, type Unit } from "../../engine/battle";
import { parse, type Problem } from "../../engine/result";
import { wholeNumber, type Fields } from "../../engine/schemas";
import type { Content } from "../chat/widgets";
import { openFight, type FightView } from "../fight";
import { pageContextOf, type PageContext } from "../pages";
import { fightViewOf } from "../people";
import type { Session } from "../session";

// A verb is the word after `!bz`. These wrappers check a button's values, and find what they name.
// Links are typed from the verbs, so a handler that makes a link itself needs `: Reply` to keep its type from being circular.

export interface Click {
  /** From the message's player id, never from anything in its text. */
  readonly sender: Participant;
  /** The ids of what the sender has selected. */
  readonly selected: readonly string[];
  readonly session: Session;
}

/** What the sender is whispered: a card, or why not. */
export type Reply = Content | Problem;
/** `values` is never set. Its type is what a link to the verb must give. */
export type Verb<Values = unknown> = ((click: Click, input: unknown) => Reply) & { readonly values?: Values };
type Input<Entries extends v.ObjectEntries> = v.InferInput<v.ObjectSchema<Entries, undefined>>;

/** Which page of a long list. */
export const pageNumber = v.optional(wholeNumber(0), 0);

export const isProblem = (reply: Reply): reply is Problem => typeof reply === "object" && "code" in reply;

function withValues<Entries extends v.ObjectEntries>(
  entries: Entries,
  input: unknown,
  run: (values: Fields<Entries>) => Reply,
): Reply {
  const values = parse(v.object(entries), input, "button");
  return values.ok ? run(values.value) : { code: "notUnderstood" };
}

export function verb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (click: Click, values: Fields<Entries>) => Reply,
): Verb<Input<Entries>> {
  return (click, input) => withValues(entries, input, (values) => run(click, values));
}

export function forGm<Values>(run: Verb<Values>): Verb<Values> {
  return (click, input) => (click.sender.isGM ? run(click, input) : { code: "gmOnly" });
}

export function pageVerb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (context: PageContext, values: Fields<Entries>, click: Click) => Reply,
): Verb<Input<Entries> & { page: string }> {
  return (click, input) =>
    withValues({ page: v.string() }, input, ({ page }) => {
      const found = pageContextOf(page);
      return found.ok ? withValues(entries, input, (values) => run(found.context, values, click)) : found.error;
    });
}

export function fightVerb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (fightView: FightView, values: Fields<Entries>, click: Click) => Reply,
): Verb<Input<Entries> & { fight: number }> {
  return (click, input) =>
    withValues({ fight: v.number() }, input, ({ fight: number }) => {
      const opened = openFight();
      if (!opened.ok) return opened.error;
      if (opened.fight.number !== number) return { code: "earlierFight" };
      return withValues(entries, input, (values) => run(fightViewOf(opened.fight, click.sender), values, click));
    });
}

/** A hidden unit is refused as one that does not exist. */
export function unitVerb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (fightView: FightView, unit: Unit, values: Fields<Entries>, click: Click) => Reply,
): Verb<Input<Entries> & { fight: number; unit: string }> {
  return (click, input) =>
    fightVerb({ unit: v.string() }, (fightView, { unit: id }) => {
      const unit = findUnit(fightView.fight.battle, id);
      if (!unit || !canSee(click.sender, unit)) return { code: "noSuchTarget" };
      return withValues(entries, input, (values) => run(fightView, unit, values, click));
    })(click, input);
}
