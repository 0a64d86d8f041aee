import { canSee } from "../authority/permission";
import { findUnit, isPresent, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/draft";
import { idsIn, UNIT_FIELDS } from "../engine/mentions";
import type { Problem } from "../engine/result";
import { listNames, type Perspective, type Translate } from "./perspective";
import { presenterOf } from "./presenters";
import { sideName } from "./sides";

type Fields = Readonly<Record<string, unknown>>;
export type Secrecy = (unitId: string) => boolean;

const PLACE_FIELDS = ["at", "to", "from", "square"];
const SUBJECT_FIELDS = ["unit", "units", "target", "carrier", "pursuers", "quarry"];

/** Where a unit is, and whether it is down or hidden. */
export function stateOf(view: Perspective, unit: Unit): string {
  const { t, battle } = view;
  if (!isPresent(unit)) return t("unit.gone");
  const place = unit.at === null ? t("unit.unseated") : presenterOf(battle).placeName(view, unit.at);
  return [place, ...(unit.status === "down" ? [t("unit.down")] : []), ...(unit.hidden ? [t("unit.hidden")] : [])].join(
    " · ",
  );
}

function secrecyNow({ battle, viewer }: Perspective): Secrecy {
  return (id) => {
    const unit = findUnit(battle, id);
    return unit !== undefined && !canSee(viewer, unit);
  };
}

function wordFields(view: Perspective, fields: Fields, isSecret: Secrecy): Record<string, string> {
  const word = (name: string, value: unknown): string => {
    if (UNIT_FIELDS.includes(name))
      return listNames(
        view,
        idsIn(value).filter((id) => !isSecret(id)),
      );
    if (PLACE_FIELDS.includes(name)) return presenterOf(view.battle).placeName(view, value);
    if (typeof value === "object") return JSON.stringify(value);
    return name === "side" ? sideName(view.t, String(value)) : String(value);
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, word(name, value)]));
}

function isAboutSecret(fields: Fields, isSecret: Secrecy): boolean {
  return SUBJECT_FIELDS.map((name) => idsIn(fields[name])).some((ids) => ids.length > 0 && ids.every(isSecret));
}

/** For a problem that belongs to no battle, such as a bad file or setup. */
export function wordBareProblem(t: Translate, problem: Problem, values: Fields = problem): string {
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
  return presenterOf(view.battle).wordEvent?.(view, event, values) ?? view.t(`event.${event.type}`, values);
}
