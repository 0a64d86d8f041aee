import type { Participant } from "../../authority/permission";
import { textAt } from "../../authority/records";
import { dragCommand } from "../../presentation/board-view";
import { presenterOf } from "../../presentation/presenters";
import { distanceBetween, type Point } from "../../presentation/shapes";
import type { Command } from "../../rules/commands";
import { commandButton } from "../cards/controls";
import { refusalSlip } from "../cards/notices";
import { whisper } from "../chat/whisper";
import type { Fight } from "../fight";
import { boardFrameOf } from "../pages";
import { fightViewOf, GM, isUnattended, playersOnline } from "../people";
import { submit } from "../referee";
import { write } from "../store";
import { t } from "../text";
import { boxOf, spotOf, tokenBoxes } from "./tokens";

/** `lastmove` lists where a drag began and each waypoint. It is left over from another move if it began elsewhere. */
function pathOf(token: Roll20.Graphic, origin: Point): Point[] {
  const numbers = String(token.get("lastmove")).split(",").map(Number);
  const [start, ...waypoints] = numbers.flatMap((x, index) => (index % 2 ? [] : [{ x, y: numbers[index + 1] ?? NaN }]));
  const isFresh = start && distanceBetween(start, origin) < 1 && waypoints.every(({ x, y }) => Number.isFinite(x + y));
  return [...(isFresh ? waypoints : []), spotOf(token)];
}

/**
 * A drag is a request, and the token then goes where the battle says. Roll20 does not tell who dragged, so it counts
 * as its players' move while one of them is online. Says whether the token may stay where it was dropped.
 */
export function judgeDrag(fight: Fight, token: Roll20.Graphic, origin: Point): boolean {
  const unit = findUnit(fight.battle, token.id);
  if (!unit) return true;
  const { id } = unit;
  const owners = playersOnline(fight).filter((player) => player.owns(id));
  const sender: Participant = isUnattended(fight, id) ? GM : (owners[0] ?? GM);
  const { view } = fightViewOf(fight, sender);
  const [boardFrame, path] = [boardFrameOf(fight), pathOf(token, origin)];
  const tokens = new Map([...tokenBoxes(fight, view), [id, boxOf(token, origin)]]);

  const drop = presenterOf(fight.battle).drop(
    view,
    boardFrame,
    unit,
    path.slice(-1),
    new Map([[id, boxOf(token, origin)]]),
  );
  const place: Command | undefined = drop.ok ? { type: "place", unit: id, at: drop.at, override: true } : undefined;
  const isPlacing = textAt(fight.ledger.records, "placing") === JSON.stringify(id);
  if (isPlacing && place) write("battle", { placing: "" });
  else if (!isPresent(unit)) return true;

  const request =
    isPlacing && place ? ({ ok: true, command: place } as const) : dragCommand(view, boardFrame, unit, path, tokens);
  const command = (request.ok && request.command) || undefined;
  const problem = request.ok ? command && submit(fight, command === place ? GM : sender, command) : request.error;
  if (!problem) return false;
  for (const player of owners) whisper(player, refusalSlip(fightViewOf(fight, player), problem, command));
  const placeButton = place && commandButton(fight, { label: t("roll20.placeThere"), command: place });
  whisper(GM, refusalSlip(fightViewOf(fight, GM), problem, command, placeButton));
  return false;
}
