import type { Participant } from "../../authority/permission";
import { textAt } from "../../authority/records";
import { findUnit, isPresent } from "../../engine/battle";
import type { Problem } from "../../engine/problems";
import { dragCommand } from "../../presentation/board-view";
import { distanceBetween, type Point } from "../../presentation/shapes";
import type { Command } from "../../rules/commands";
import { commandButton } from "../cards/controls";
import { refusalSlip } from "../cards/notices";
import { whisper } from "../chat/whisper";
import type { Fight } from "../fight";
import { boardFrameOf } from "../pages";
import { fightViewOf, GM, ownersOnline } from "../people";
import { submit } from "../referee";
import type { Session } from "../session";
import { write } from "../store";
import { t } from "../text";
import { placeCommand } from "./strays";
import { boxOf, spotOf, tokenBoxes } from "./tokens";

/** A drag's path. `lastmove` lists its start and waypoints, but is left from an earlier move if it starts elsewhere. */
function pathOf(token: Roll20.Graphic, origin: Point): Point[] {
  const numbers = String(token.get("lastmove")).split(",").map(Number);
  const points: Point[] = [];
  for (let index = 0; index < numbers.length; index += 2)
    points.push({ x: numbers[index] ?? NaN, y: numbers[index + 1] ?? NaN });
  const [start, ...waypoints] = points;
  const isFresh = start && distanceBetween(start, origin) < 1 && waypoints.every(({ x, y }) => Number.isFinite(x + y));
  return [...(isFresh ? waypoints : []), spotOf(token)];
}

/**
 * Treats a drag as a command, and returns whether the token may stay where it was dropped. Roll20 does not say who
 * dragged, so it counts as a player's move while one of the unit's players is online.
 */
export function judgeDrag(session: Session, fight: Fight, token: Roll20.Graphic, origin: Point): boolean {
  const unit = findUnit(fight.battle, token.id);
  if (!unit) return true;
  const owners = ownersOnline(fight, unit.id);
  const fightView = fightViewOf(fight, owners[0] ?? GM);
  const { view } = fightView;
  const place = placeCommand(fightView, unit, token, origin);

  const explain = (problem: Problem, command?: Command): void => {
    for (const player of owners) whisper(player, refusalSlip(fightViewOf(fight, player), problem, command));
    const placeButton = place && commandButton(fight, { label: t("roll20.placeThere"), command: place });
    whisper(GM, refusalSlip(fightViewOf(fight, GM), problem, command, placeButton));
  };
  const send = (sender: Participant, command: Command): void => {
    const problem = submit(session, fight, sender, command);
    if (problem) explain(problem, command);
  };

  // The GM has clicked "Place by dragging" for this unit.
  if (place && textAt(fight.ledger.records, "placing") === JSON.stringify(unit.id)) {
    write("battle", { placing: "" });
    send(GM, place);
    return false;
  }
  if (!isPresent(unit)) return true;

  const boxes = new Map([...tokenBoxes(fight, view), [unit.id, boxOf(token, origin)]]);
  const request = dragCommand(view, boardFrameOf(fight), unit, pathOf(token, origin), boxes);
  if (!request.ok) explain(request.error);
  else if (request.command) send(view.viewer, request.command);
  return false;
}
