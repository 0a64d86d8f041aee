import { canSee } from "../../authority/permission";
import { findUnit, idsOf, type Battle, type Unit } from "../../engine/battle";
import { hasMoveLeft } from "../../engine/budget";
import { check, rulesOf } from "../../rules";
import { linksOf } from "../../rules/gridless/board";
import { WINNERS } from "../../rules/gridless/chase";
import { provokedBy, stillToAnswer } from "../../rules/gridless/moves";
import { isEngaged } from "../../rules/gridless/range";
import { gridlessMove, PARTIES, type Chase, type Party } from "../../rules/gridless/state";
import type { Command } from "../../rules/rule-sets";
import { presetPrompts } from "../budget-view";
import type { Button, Prompt } from "../controls";
import { listNames, nameOf } from "../perspective";
import { doorLabel, namedPlaces, placeName, type View } from "./names";

export const signed = (lead: number): string => (lead > 0 ? `+${lead}` : `${lead}`);

export const button = ({ t }: View, key: string, command: Command, more?: Partial<Button>): Button => ({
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
