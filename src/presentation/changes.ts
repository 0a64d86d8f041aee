import { findUnit, isPresent, type Battle, type Unit } from "../engine/battle";
import type { Perspective } from "./perspective";
import { presenterOf } from "./presenters";
import { stateOf } from "./wording";

/** The values on a unit's sheet, by label. */
function factsOf(view: Perspective, unit: Unit): Map<string, string> {
  const facts = new Map<string, string>();
  for (const { label, value, note = "" } of presenterOf(view.battle).stats(view, unit)) {
    const earlier = facts.get(label);
    facts.set(label, earlier ? `${earlier}, ${value || note}` : value || note);
  }
  for (const { label, value } of presenterOf(view.battle).declaredStats?.(view, unit) ?? [])
    if (!facts.has(label)) facts.set(label, value);
  return facts;
}

function unitChanges(before: Perspective, old: Unit, after: Perspective, unit: Unit): string[] {
  const { t } = before;
  const line = (label: string, from = t("appeal.nothing"), to = t("appeal.nothing")): string[] =>
    from === to ? [] : [t("appeal.change", { unit: unit.name, label, before: from, after: to })];
  const where = line(t("correct.place"), stateOf(before, old), stateOf(after, unit));
  if (!isPresent(unit)) return where;
  const [was, is] = [factsOf(before, old), factsOf(after, unit)];
  const labels = [...new Set([...was.keys(), ...is.keys()])];
  return [...where, ...labels.flatMap((label) => line(label, was.get(label), is.get(label)))];
}

/** A line for each sheet value that differs in `later`. For the GM only, since it includes hidden units. */
export function changesBetween(view: Perspective, later: Battle): string[] {
  const after = { ...view, battle: later };
  return later.units.flatMap((unit) => {
    const old = findUnit(view.battle, unit.id);
    return old && old !== unit ? unitChanges(view, old, after, unit) : [];
  });
}
