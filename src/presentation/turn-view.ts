import { canSee } from "../authority/permission";
import {
  canBeChosen,
  findUnit,
  idsOf,
  isActive,
  isPresent,
  isSeating,
  takesTurns,
  type Battle,
  type Unit,
} from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import { isNobodysTurn, skippedFor } from "../engine/turns";
import { rulesOf } from "../rules";
import type { AnyCommand, Command } from "../rules/rule-sets";
import type { Button, Control, Prompt } from "./controls";
import { listNames, nameOf, visibleUnits, type Perspective } from "./perspective";

// Prompts and buttons for the turn orders in which the table chooses who is next.

const MAX_BUTTONS = 8;

const areTurnsFree = (battle: Battle): boolean => turnOrderOf(battle).nextChosenBy === "taker" && !isSeating(battle);

/** The visible units that have yet to act. Empty under a fixed order, which the tracker already shows. */
export function yetToActIn({ battle, viewer }: Perspective): Unit[] {
  const order = turnOrderOf(battle);
  if (order.nextChosenBy === "order" || isSeating(battle)) return [];
  return order.yetToAct(battle).filter((unit) => canSee(viewer, unit));
}

export function yetToActLine(view: Perspective): string | undefined {
  const units = idsOf(yetToActIn(view));
  return units.length > 0 ? view.t("turns.yetToActNames", { units: listNames(view, units) }) : undefined;
}

/** The unit whose turn follows, of those that the viewer may know of. Undefined where the table chooses. */
export function nextInSight({ battle, viewer, isNpc }: Perspective): Unit | undefined {
  const order = turnOrderOf(battle);
  if (order.nextChosenBy !== "order" || isSeating(battle)) return undefined;
  // A fallen NPC's turn is skipped, or holds nothing to do.
  const hasTurn = (unit: Unit): boolean => takesTurns(unit) && (isActive(unit) || !isNpc(unit.id));
  return [...order.yetToAct(battle), ...battle.units].find((unit) => hasTurn(unit) && canSee(viewer, unit));
}

/** What the GM is asked before giving the turn to a unit further down the order. */
export function skipQuestion(view: Perspective, command: AnyCommand): string | undefined {
  const { battle, viewer, t } = view;
  const unit = command.type === "setTurn" && viewer.isGM ? findUnit(battle, command.unit ?? "") : undefined;
  const skipped = unit && isPresent(unit) && !isSeating(battle) ? idsOf(skippedFor(battle, unit)) : [];
  if (!unit || skipped.length === 0) return undefined;
  return t("turns.skipQuestion", { unit: nameOf(view, unit.id), units: listNames(view, skipped) });
}

export function roundControls({ battle, viewer, t }: Perspective): Button[] {
  const command: Command = { type: "nextRound" };
  return viewer.isGM && areTurnsFree(battle) ? [{ label: t("turns.nextRound"), icon: "forward", command }] : [];
}

function turnButtons(view: Perspective, type: "takeTurn" | "setTurn"): Control[] {
  const { viewer, t } = view;
  const own = visibleUnits(view).filter((unit) => canBeChosen(unit) && viewer.owns(unit.id));
  const waiting = new Set(yetToActIn(view));
  const entries = own.map((unit): Button => {
    const name = nameOf(view, unit.id);
    const label = own.length === 1 ? t("turns.takeAs", { unit: name }) : name;
    return { label, primary: own.length === 1 || waiting.has(unit), command: { type, unit: unit.id } };
  });
  return entries.length > MAX_BUTTONS ? [{ label: t("panel.pick"), entries }] : entries;
}

/** While it is nobody's turn: the viewer's ways to get the fight going again. */
export function turnPrompts(view: Perspective): Prompt[] {
  const { battle, viewer, t } = view;
  if (!isNobodysTurn(battle) || rulesOf(battle).answerers?.(battle).length) return [];
  const title = t(viewer.isGM ? "turns.give" : "turns.take");
  if (areTurnsFree(battle)) {
    const controls = [...turnButtons(view, "takeTurn"), ...roundControls(view)];
    return controls.length > 0 ? [{ title, controls, urgent: true }] : [];
  }
  const goOn: Button = { label: t("turns.goOn"), icon: "play", command: { type: "endPhase" } };
  return viewer.isGM ? [{ title, controls: [...turnButtons(view, "setTurn"), goOn], urgent: true }] : [];
}
