import * as v from "valibot";
import { canSee, type Participant } from "../../authority/permission";
import type { Problem } from "../../engine/problems";
import { parse } from "../../engine/result";
import { wholeNumber, type Fields } from "../../engine/schemas";
import type { Content } from "../chat/html";
import { openFight, type FightView } from "../fight";
import { pageContextOf, type PageContext } from "../pages";
import { fightViewOf } from "../people";

export interface Click {
  /** From the message's player id, never from anything in its text. */
  readonly sender: Participant;
  readonly selected: readonly Roll20.Selected[];
}

/** What the sender is whispered: a card, or why not. */
export type Reply = Content | Problem;
export type Verb = (click: Click, values: unknown) => Reply;
export type Verbs = Readonly<Record<string, Verb>>;

/** Which page of a long list. */
export const pageNumber = v.optional(wholeNumber(0), 0);
const GM_ONLY: Problem = { code: "gmOnly" };
const NOT_UNDERSTOOD: Problem = { code: "notUnderstood" };

export const isProblem = (reply: Reply): reply is Problem => typeof reply === "object" && "code" in reply;

export function verb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (click: Click, values: Fields<Entries>, input: unknown) => Reply,
): Verb {
  const schema = v.object(entries);
  return (click, input) => {
    const values = parse(schema, input, "button");
    return values.ok ? run(click, values.value, input) : NOT_UNDERSTOOD;
  };
}

export const forGm =
  (inner: Verb): Verb =>
  (click, input) =>
    click.sender.isGM ? inner(click, input) : GM_ONLY;

export const allForGm = (verbs: Verbs): Verbs =>
  Object.fromEntries(Object.entries(verbs).map(([name, run]) => [name, forGm(run)]));

export function pageVerb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (context: PageContext, values: Fields<Entries>, click: Click) => Reply,
): Verb {
  return verb({ page: v.string() }, (click, { page }, input) => {
    const found = pageContextOf(page);
    return found.ok ? verb(entries, (_, values) => run(found.context, values, click))(click, input) : found.error;
  });
}

export function fightVerb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (fightView: FightView, values: Fields<Entries>, input: unknown) => Reply,
): Verb {
  return verb({ fight: v.number() }, (click, { fight: number }, input) => {
    const opened = openFight();
    if (!opened.ok) return opened.error;
    if (opened.fight.number !== number) return { code: "earlierFight" };
    return verb(entries, (_, values) => run(fightViewOf(opened.fight, click.sender), values, input))(click, input);
  });
}

/** A hidden unit is refused as one that does not exist. */
export function unitVerb<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (fightView: FightView, unit: Unit, values: Fields<Entries>) => Reply,
): Verb {
  const schema = v.object(entries);
  return fightVerb({ unit: v.string() }, (fightView, { unit: id }, input) => {
    const [unit, values] = [findUnit(fightView.fight.battle, id), parse(schema, input, "button")];
    if (!unit || !canSee(fightView.view.viewer, unit)) return { code: "noSuchTarget" };
    return values.ok ? run(fightView, unit, values.value) : NOT_UNDERSTOOD;
  });
}
