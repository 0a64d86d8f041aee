import { attackOffers } from "../../engine/attacks";
import { isPresent, isSeating } from "../../engine/battle";
import { isSeated, type Command } from "../../engine/command";
import { AWAY } from "./board";
import { isEngaged } from "./engagement";
import { canStepAside } from "./moves";
import { stillToAnswer } from "./parting";
import { placesOf } from "./places";
import { areClose } from "./range";
import { routesFrom } from "./routes";
import type { GridlessBattle, GridlessUnit, SeatedUnit } from "./state";

function retreatsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  if (!isEngaged(battle, unit)) return [];
  const exits = placesOf(battle.board).get(unit.at)?.feet ?? [];
  return [...new Set([unit.at, ...exits.filter(({ steps }) => steps === 1).map(({ to }) => to)])];
}

/** The circles have 73 places, so only those that a whole turn might reach are worth listing. */
function destinationsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  const { board, options } = battle;
  const places = placesOf(board);
  const moves = Math.max(...[options, unit.budget].map(({ actions, freeMoves }) => actions + freeMoves));
  const around = routesFrom(places, unit.at, "sight");
  const isWorthListing = (to: string): boolean =>
    board.method !== "circles" || unit.at === AWAY || (around.get(to)?.[0]?.steps ?? 0) <= moves * unit.speed;
  return [...places.keys()].filter(
    (to) => to !== AWAY && (to === unit.at ? canStepAside(battle, unit) : isWorthListing(to)),
  );
}

export function offersTo(battle: GridlessBattle, unit: GridlessUnit): Command[] {
  const offer = (type: string, fields?: object): Command => ({ type, unit: unit.id, ...fields });
  if (!isSeated(unit)) return [...placesOf(battle.board).keys()].map((at) => offer("seat", { at }));
  if (isSeating(battle)) return [];
  if (stillToAnswer(battle).includes(unit.id)) return [true, false].map((take) => offer("react", { take }));

  const others = battle.units.filter((other) => isPresent(other) && !other.hidden && !areClose(battle, unit, other));
  return [
    ...(battle.waiting?.unit === unit.id ? [offer("resume")] : []),
    ...attackOffers(battle, unit),
    ...others.map(({ id }) => offer("move", { closeTo: id })),
    ...destinationsOf(battle, unit).map((to) => offer("move", { to })),
    ...retreatsOf(battle, unit).map((to) => offer("disengage", { to })),
    offer("other"),
    offer("endTurn"),
  ];
}
