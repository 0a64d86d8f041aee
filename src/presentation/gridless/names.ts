import * as v from "valibot";
import { editSchema } from "../../authority/layout-history";
import { findUnit } from "../../engine/battle";
import type { BattleEvent } from "../../engine/events";
import { idsIn } from "../../engine/vocabulary";
import { AWAY } from "../../rules/gridless/board";
import { CENTER, OPEN, placesOf } from "../../rules/gridless/places";
import { rangeOfSteps } from "../../rules/gridless/range";
import type { GridlessBattle } from "../../rules/gridless/state";
import type { AnyCommand, Choice } from "../../rules/rule-sets";
import { wordDeed, type NamedPlace } from "../budget-view";
import { wordEdit } from "../layout-edit-view";
import { listNames, type Perspective } from "../perspective";
import type { ChoiceText } from "../presenter";
import { plotIdOf, ringOf } from "./plots";

export type View = Perspective<GridlessBattle>;

export function placeName({ battle: { board }, t }: Pick<View, "battle" | "t">, place: unknown): string {
  const at = typeof place === "string" ? place : "";
  const ring = ringOf(at);
  if (at === AWAY) return t("range.away");
  if (!placesOf(board).has(at)) return t("gridless.lostPlace");
  if (board.method === "zones") return board.zones.find(({ id }) => id === at)?.name || at;
  if (at === CENTER || at === OPEN) return t(`gridless.${at}`);
  if (ring)
    return t(`gridless.ring.${rangeOfSteps(ring.depth)}`, { ...ring, sector: t(`gridless.sector.${ring.sector}`) });
  const [part = ""] = at.split(":");
  const id = at.slice(part.length + 1);
  const name = board.method === "landmarks" && board.landmarks.find((landmark) => landmark.id === id)?.name;
  return t(`gridless.card.${part}`, { name: name || id });
}

/** Every place, with the Far ring at its least depth only, or also at that of `including`. */
export function namedPlaces(view: View, including?: unknown): NamedPlace[] {
  const { board } = view.battle;
  const places = [...placesOf(board).keys()].filter((at) => at === including || plotIdOf(board.method, at) === at);
  return places.map((at) => ({ at, label: placeName(view, at) }));
}

/** The range of an attack, with point blank or the penalty at extreme range. */
function rangeNote({ t, battle }: View, { range, extreme, pointBlank }: Readonly<Record<string, unknown>>): string {
  const penalty = battle.options.extremePenalty || t("gridless.usualPenalty");
  const mark = extreme ? t("gridless.penalty", { penalty }) : pointBlank && t("gridless.pointBlank");
  return [range && t(`range.${String(range)}`), mark].filter(Boolean).join(" · ");
}

/** A total with how it came about, where that is known. */
function wordTotal({ t }: View, total: string | undefined, formula: string | undefined): string | undefined {
  if (!formula) return total;
  return t(/d[\d%fc(]/i.test(formula) ? "gridless.chase.withFormula" : "gridless.chase.withoutDice", {
    total,
    formula,
  });
}

export function wordEvent(
  view: View,
  event: BattleEvent,
  values: Readonly<Record<string, string>>,
): string | undefined {
  const { t } = view;
  if (event.type === "layoutEdited") {
    const edit = v.is(editSchema, event) ? wordEdit(t, event) : undefined;
    return edit ? t(event.undone ? "layoutEdit.undone" : "event.layoutEdited", { edit }) : t("event.boardChanged");
  }
  if (event.type === "rolledForChase")
    return t("event.rolledForChase", { ...values, total: wordTotal(view, values.total, event.formula) });
  if (event.type === "contestRolled") {
    const pursuersTotal = wordTotal(view, values.pursuersTotal, event.formulas?.[0]);
    return t("event.contestRolled", {
      pursuersTotal,
      quarryTotal: wordTotal(view, values.quarryTotal, event.formulas?.[1]),
    });
  }
  if (event.type === "rangeFixed") return t("event.rangeFixed", { ...values, range: t(`range.${values.range}`) });
  if (event.type === "partingAttack" && event.outcome) {
    const told = t(`deed.${event.outcome}`, { ...values, targets: values.target });
    const { working } = event;
    return t("gridless.partingRolled", { sentence: working ? t("deed.working", { sentence: told, working }) : told });
  }
  if (event.type === "partingAttack" && event.item) return t("gridless.partingWith", values);
  const sentence = wordDeed(view, event, values);
  const note = event.type === "attacked" && rangeNote(view, event);
  return note ? t("gridless.noted", { sentence, note }) : sentence;
}

export const doorLabel = (
  view: View,
  deed: "open" | "shut" | "lock" | "unlock",
  [from, to]: readonly string[],
): string => view.t(`gridless.${deed}Door`, { from: placeName(view, from), to: placeName(view, to) });

export function describeChoice(view: View, { command, verdict }: Choice<AnyCommand>): ChoiceText {
  const { t } = view;
  const staysInPlace = command.to !== undefined && command.to === findUnit(view.battle, command.unit ?? "")?.at;
  const named = staysInPlace ? { label: t("gridless.stepAside", { at: placeName(view, command.to) }) } : {};
  if (command.type === "useDoor")
    return { label: doorLabel(view, command.open ? "open" : "shut", idsIn(command.between)) };
  if (!verdict.ok) return named;
  if (command.type === "disengage") return { ...named, note: t("gridless.disengageNote") };
  if (verdict.moves === undefined) return command.type === "attack" ? { note: rangeNote(view, verdict) } : {};
  if (command.type === "setAloft") return {};
  const provokes = idsIn(verdict.provokes);
  const cost = t(verdict.actions ? "gridless.cost.actions" : "gridless.cost.free", { count: verdict.actions });
  const notes = [
    command.closing ? t(verdict.hazards ? "gridless.cost.closesOnly" : "gridless.cost.closes", { cost }) : cost,
    verdict.barriers && t("gridless.cost.barrier"),
    provokes.length > 0 && t("gridless.cost.provokes", { units: listNames(view, provokes) }),
  ];
  const tag = provokes.length > 0 ? t("gridless.cost.draws") : !verdict.hazards && cost;
  return { ...named, note: notes.filter(Boolean).join(" · "), ...(!!command.closing && tag && { tag }) };
}
