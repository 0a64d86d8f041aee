import * as v from "valibot";
import { editSchema, type LayoutEdit } from "../../authority/layout-history";
import { canSee } from "../../authority/permission";
import { findUnit, idsOf, type Battle, type Unit } from "../../engine/battle";
import { hasMoveLeft } from "../../engine/budget";
import { idsIn, type BattleEvent } from "../../engine/vocabulary";
import { check, rulesOf, type AnyCommand, type Choice, type Command } from "../../rules";
import { AWAY, linksOf } from "../../rules/gridless/board";
import { WINNERS } from "../../rules/gridless/chase";
import { provokedBy, stillToAnswer } from "../../rules/gridless/moves";
import { CENTER, OPEN, placesOf, ringOf } from "../../rules/gridless/places";
import { isEngaged, rangeOfSteps } from "../../rules/gridless/range";
import { gridlessMove, PARTIES, type Chase, type GridlessBattle, type Party } from "../../rules/gridless/state";
import { presetPrompts, wordDeed, type NamedPlace } from "../budget-view";
import { listNames, nameOf, type Perspective, type Translate } from "../perspective";
import type { Button, ChoiceText, Prompt } from "../presenter";
import { plotIdOf } from "./plots";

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

/** A phrase such as "deleting Hold". */
export function wordEdit(t: Translate, { kind, name, other, trait }: LayoutEdit): string {
  return t(`layoutEdit.kind.${kind}`, { name, other, trait: trait && t(`gridless.trait.${trait}`) });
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

const doorLabel = (view: View, deed: "open" | "shut" | "lock" | "unlock", [from, to]: readonly string[]): string =>
  view.t(`gridless.${deed}Door`, { from: placeName(view, from), to: placeName(view, to) });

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

export const signed = (lead: number): string => (lead > 0 ? `+${lead}` : `${lead}`);

const button = ({ t }: View, key: string, command: Command, more?: Partial<Button>): Button => ({
  label: t(`gridless.${key}`),
  command,
  ...more,
});

function inSight({ battle, viewer }: View, ids: readonly string[]): string[] {
  const units: Unit[] = ids.flatMap((id) => findUnit(battle, id) ?? []);
  return idsOf(units.filter((unit) => canSee(viewer, unit)));
}

/** The chase as the viewer knows it: none, if a whole party is hidden from them. */
export function chaseInSight(view: View): Chase | undefined {
  const { chase } = view.battle;
  const seen = chase && { ...chase, pursuers: inSight(view, chase.pursuers), quarry: inSight(view, chase.quarry) };
  return seen?.pursuers.length && seen.quarry.length ? seen : undefined;
}

/** The one who is asked gets the buttons, and so does the GM. */
function pendingMovePrompts(view: View): Prompt[] {
  const { battle, viewer, t } = view;
  const move = gridlessMove.of(battle);
  if (!move || inSight(view, [move.unit]).length === 0) return [];
  const [attacker, next] = stillToAnswer(battle);
  const unit = attacker ?? move.unit;
  const key = attacker ? "parting" : "resume";
  const values = { unit: nameOf(view, unit), mover: nameOf(view, move.unit), to: placeName(view, move.to) };
  const controls = attacker
    ? [
        button(view, "parting.take", { type: "react", unit, take: true }, { primary: true, icon: "hand-fist" }),
        button(view, "parting.decline", { type: "react", unit, take: false }),
        ...(viewer.isGM && next ? [button(view, "parting.waive", { type: "waiveAttacks" })] : []),
      ]
    : [button(view, "resume.go", { type: "resume", unit }, { primary: true, icon: "person-running" })];
  const title = t(`gridless.${key}.title`, values);
  return [viewer.owns(unit) ? { title, text: t(`gridless.${key}.text`, values), controls, urgent: true } : { title }];
}

/** What each way out of a melee risks. */
export function meleeWarning(view: View, attackers: readonly string[]): string {
  return view.t(attackers.length > 0 ? "gridless.melee.risks" : "gridless.melee.safe", {
    units: listNames(view, attackers),
  });
}

function meleePrompts(view: View): Prompt[] {
  const { battle, viewer, t } = view;
  const unit = battle.units.find(
    (unit) => unit.acting && hasMoveLeft(unit) && viewer.owns(unit.id) && isEngaged(battle, unit),
  );
  if (!unit || unit.immobile || gridlessMove.of(battle)) return [];
  const attackers = provokedBy(battle, unit, []);
  const canDisengage = rulesOf(battle)
    .offers(battle, unit)
    .some((command) => command.type === "disengage" && check(battle, command).ok);
  const risk = attackers.length > 0 ? "gridless.melee.onlyRisks" : "gridless.melee.onlySafe";
  const text = canDisengage ? meleeWarning(view, attackers) : t(risk, { units: listNames(view, attackers) });
  return [{ title: t("gridless.melee.title", { unit: nameOf(view, unit.id) }), text, about: unit.id }];
}

/** The parties that are still to roll in this round's contest. */
function partiesToRoll({ round }: Battle, chase: Chase): Party[] {
  return chase.contestedIn === round ? [] : PARTIES.filter((party) => party !== chase.rolled?.party);
}

/** The parties that the viewer can roll for now, each with a unit of theirs. */
export function chaseRollers(view: View): { party: Party; unit: string }[] {
  const chase = chaseInSight(view);
  if (!chase) return [];
  return partiesToRoll(view.battle, chase).flatMap((party) => {
    const own = chase[party].filter((id) => view.viewer.owns(id));
    // A hidden unit's roll is told to nobody else.
    const unit = own.find((id) => !findUnit(view.battle, id)?.hidden) ?? own[0];
    return unit === undefined ? [] : [{ party, unit }];
  });
}

function contestStatus({ battle, t }: View, chase: Chase): string {
  const [party, other] = partiesToRoll(battle, chase);
  if (!party) return t("gridless.chase.held");
  return other ? t("gridless.chase.due", { round: battle.round }) : t(`gridless.chase.awaiting.${party}`);
}

function chasePrompts(view: View): Prompt[] {
  const chase = chaseInSight(view);
  if (!chase) return [];
  const parties = { pursuers: listNames(view, chase.pursuers), quarry: listNames(view, chase.quarry) };
  const controls = [
    ...[...WINNERS].reverse().map((winner) => button(view, `chase.${winner}Won`, { type: "contest", winner })),
    button(view, "chase.end", { type: "endChase" }),
  ];
  return [
    {
      title: view.t("gridless.chase.title", { lead: signed(chase.lead) }),
      text: view.t("gridless.chase.parties", { ...parties, status: contestStatus(view, chase) }),
      topic: "chase",
      urgent: chaseRollers(view).length > 0,
      controls: view.viewer.isGM ? controls : [],
    },
  ];
}

function doorPrompts(view: View): Prompt[] {
  const doors = view.viewer.isGM ? linksOf(view.battle.board).filter(({ door }) => door) : [];
  const controls = doors.flatMap(({ between, open, locked }): Button[] => [
    {
      label: doorLabel(view, open ? "shut" : "open", between),
      icon: open ? "door-closed" : "door-open",
      command: { type: "setDoor", between, open: !open },
    },
    {
      label: doorLabel(view, locked ? "unlock" : "lock", between),
      icon: locked ? "lock-open" : "lock",
      command: { type: "lockDoor", between, locked: !locked },
    },
  ]);
  return doors.length > 0 ? [{ title: view.t("gridless.doors"), controls }] : [];
}

const seatingPrompts = (view: View): Prompt[] => presetPrompts(view, namedPlaces(view));

export function prompts(view: View): Prompt[] {
  return [seatingPrompts, chasePrompts, pendingMovePrompts, meleePrompts, doorPrompts].flatMap((ask) => ask(view));
}
