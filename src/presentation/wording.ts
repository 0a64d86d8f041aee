import * as v from "valibot";
import type language from "../../lang/en.json";
import { fieldsWith, MESSAGE_ROLES } from "../authority/messages";
import { canSee } from "../authority/permission";
import { findUnit, isPresent, type Unit } from "../engine/battle";
import type { Cause, Problem, Problems } from "../engine/result";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import { carriedNote } from "./carrying";
import { joinNames, listNames, type Perspective, type Translate } from "./perspective";
import { presenterOf } from "./presenters";
import { sideName } from "./sides";

type Values = Readonly<Record<string, unknown>>;
export type Secrecy = (unitId: string) => boolean;

export type Words = (typeof language)["BATTLEZONES"];

/** Compiles only if each name is a key of that part of the language file. The error names the missing key. */
export type Worded<Names extends keyof Part, Part> = Names;

/** Roll20 words its own problems. */
type SharedProblem = Problems[Exclude<keyof Problems, "roll20">];
type ProblemKey = `refusal.${Worded<Exclude<SharedProblem["code"], "invalid">, Words["refusal"]>}`;
type CauseKey = `invalid.${Worded<Cause, Words["invalid"]>}`;
/** `attacked` and `didOther` have several sentences each, and `wordDeed` picks one. */
type EventKey = `event.${Worded<Exclude<BattleEvent["type"], "attacked" | "didOther">, Words["event"]>}`;
/** Nothing uses this type. It is here so that a code without words does not compile. */
export type MessageKey = ProblemKey | CauseKey | EventKey;

/** Where a unit is, and whether it is down or hidden. */
export function stateOf(view: Perspective, unit: Unit): string {
  const { t, battle } = view;
  if (!isPresent(unit)) return t("unit.gone");
  const place = unit.at === null ? t("unit.unseated") : presenterOf(battle).placeName(view, unit.at);
  const parts = [place];
  if (unit.status === "down") parts.push(t("unit.down"));
  if (unit.aloft) parts.push(t("unit.aloft"));
  if (unit.hidden) parts.push(t("unit.hidden"));
  return [...parts, carriedNote(view, unit)].filter(Boolean).join(" · ");
}

function secrecyNow({ battle, viewer }: Perspective): Secrecy {
  return (id) => {
    const unit = findUnit(battle, id);
    return unit !== undefined && !canSee(viewer, unit);
  };
}

/** The fields that decide a sentence's plural form, unless it has `units`. */
const COUNTED = ["minutes", "squares", "needed", "dice"];

function wordFields(view: Perspective, fields: Values, isSecret: Secrecy): Record<string, string> {
  const word = (name: string, value: unknown): string => {
    const role = MESSAGE_ROLES.get(name);
    if (role === "place") return presenterOf(view.battle).placeName(view, value);
    if (role === "subject" || role === "aim") {
      const known = idsIn(value).filter((id) => !isSecret(id));
      return name === "units" ? joinNames(view, known) : listNames(view, known);
    }
    if (typeof value === "object") return JSON.stringify(value);
    return role === "side" ? sideName(view.t, String(value)) : String(value);
  };
  const words = Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, word(name, value)]));
  const counted = COUNTED.map((name) => fields[name]).find((value) => typeof value === "number");
  const count = fields.units === undefined ? counted : idsIn(fields.units).filter((id) => !isSecret(id)).length;
  return count === undefined ? words : { count: String(count), ...words };
}

export function isAboutSecret(fields: Values, isSecret: Secrecy): boolean {
  const subjects = fieldsWith("subject", MESSAGE_ROLES, fields).map((name) => idsIn(fields[name]));
  return subjects.some((ids) => ids.length > 0 && ids.every(isSecret));
}

/** "command.masteries.combat" is "masteries: combat". */
const plainField = (path: string): string =>
  path
    .replace(/^command\./, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/\./g, ": ")
    .toLowerCase();

/** For a problem that belongs to no battle, such as a bad file or setup. */
export function wordBareProblem(t: Translate, problem: Problem, values: Values = problem): string {
  if (problem.code !== "invalid") return t(`refusal.${problem.code}`, values);
  const field = typeof problem.field === "string" && { field: plainField(problem.field) };
  return t(`invalid.${String(problem.cause)}`, { ...values, ...field });
}

const movableSchema = v.object({ budget: v.object({ freeMoves: v.pipe(v.number(), v.minValue(1)) }) });
const hasFreeMove = (unit: Unit | undefined): boolean => v.is(movableSchema, unit);

export function wordProblem(view: Perspective, problem: Problem, isSecret: Secrecy = secrecyNow(view)): string {
  if (isAboutSecret(problem, isSecret)) return view.t("refusal.noSuchTarget");
  const values = wordFields(view, problem, isSecret);
  if (problem.code === "declarationsLocked" && view.viewer.isGM) return view.t("advice.declarationsLocked");
  if (problem.condition) return view.t(`advice.${problem.code}`, values);
  if (problem.canFollow) return view.t("advice.takeOff", values);
  if (problem.code === "noActionsLeft" && hasFreeMove(findUnit(view.battle, problem.unit ?? "")))
    return view.t("advice.onlyFreeMove", values);
  return wordBareProblem(view.t, problem, values);
}

/** Undefined for an event that the viewer is not to know of. */
export function wordEvent(view: Perspective, event: BattleEvent, isSecret: Secrecy): string | undefined {
  if (isAboutSecret(event, isSecret)) return undefined;
  const values = wordFields(view, event, isSecret);
  if (event.unsigned) return view.t(event.type === "corrected" ? "unsigned.corrected" : "unsigned.placed", values);
  const sentence = presenterOf(view.battle).wordEvent?.(view, event, values) ?? view.t(`event.${event.type}`, values);
  if (event.condition) return view.t("deed.working", { sentence, working: event.condition });
  return event.extra ? view.t("deed.extra", { sentence }) : sentence;
}

/** As `wordEvent`, but adds the kind of attack that was judged, since the sender can give the item any name. */
export function wordAsJudged(view: Perspective, event: BattleEvent, isSecret: Secrecy): string | undefined {
  const sentence = wordEvent(view, event, isSecret);
  const { item, kind, outcome } = event;
  return sentence && item && kind && !outcome
    ? view.t("deed.judgedAs", { sentence, kind: view.t(`deed.${kind}`) })
    : sentence;
}
