import type language from "../../lang/en.json";
import { fieldsWith, MESSAGE_ROLES } from "../authority/mentions";
import { canSee } from "../authority/permission";
import { findUnit, isPresent, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import type { Problem, Problems } from "../engine/problems";
import type { Cause } from "../engine/result";
import { idsIn } from "../engine/vocabulary";
import { listNames, type Perspective, type Translate } from "./perspective";
import { presenterOf } from "./presenters";
import { sideName } from "./sides";

type Values = Readonly<Record<string, unknown>>;
export type Secrecy = (unitId: string) => boolean;

export type Words = (typeof language)["BATTLEZONES"];

/** Compiles only if each name is a key of that part of the language file. The error gives the one that has no words. */
export type Worded<Names extends keyof Part, Part> = Names;

/** Roll20 words its own problems. */
type SharedProblem = Problems[Exclude<keyof Problems, "roll20">];
type ProblemKey = `refusal.${Worded<Exclude<SharedProblem["code"], "invalid">, Words["refusal"]>}`;
type CauseKey = `invalid.${Worded<Cause, Words["invalid"]>}`;
/** The two that are left out have several sentences each, among which `wordDeed` chooses. */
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
  return parts.join(" · ");
}

function secrecyNow({ battle, viewer }: Perspective): Secrecy {
  return (id) => {
    const unit = findUnit(battle, id);
    return unit !== undefined && !canSee(viewer, unit);
  };
}

function wordFields(view: Perspective, fields: Values, isSecret: Secrecy): Record<string, string> {
  const word = (name: string, value: unknown): string => {
    const role = MESSAGE_ROLES.get(name);
    if (role === "place") return presenterOf(view.battle).placeName(view, value);
    if (role === "subject" || role === "aim") {
      const known = idsIn(value).filter((id) => !isSecret(id));
      return listNames(view, known);
    }
    if (typeof value === "object") return JSON.stringify(value);
    return role === "side" ? sideName(view.t, String(value)) : String(value);
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, word(name, value)]));
}

function isAboutSecret(fields: Values, isSecret: Secrecy): boolean {
  const subjects = fieldsWith("subject", MESSAGE_ROLES, fields).map((name) => idsIn(fields[name]));
  return subjects.some((ids) => ids.length > 0 && ids.every(isSecret));
}

/** For a problem that belongs to no battle, such as a bad file or setup. */
export function wordBareProblem(t: Translate, problem: Problem, values: Values = problem): string {
  return t(problem.code === "invalid" ? `invalid.${String(problem.cause)}` : `refusal.${problem.code}`, values);
}

export function wordProblem(view: Perspective, problem: Problem, isSecret: Secrecy = secrecyNow(view)): string {
  if (isAboutSecret(problem, isSecret)) return view.t("refusal.noSuchTarget");
  return wordBareProblem(view.t, problem, wordFields(view, problem, isSecret));
}

/** Undefined for an event that the viewer is not to know of. */
export function wordEvent(view: Perspective, event: BattleEvent, isSecret: Secrecy): string | undefined {
  if (isAboutSecret(event, isSecret)) return undefined;
  const values = wordFields(view, event, isSecret);
  const sentence = presenterOf(view.battle).wordEvent?.(view, event, values) ?? view.t(`event.${event.type}`, values);
  // Whoever sends an attack chooses its item's name, which need not fit the kind whose reach was judged.
  const { item, kind } = event;
  return item && kind ? view.t("deed.judgedAs", { sentence, kind: view.t(`deed.${kind}`) }) : sentence;
}
