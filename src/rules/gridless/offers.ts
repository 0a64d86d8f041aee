import { attackOffers } from "../../engine/attacks";
import { isPresent, isSeating } from "../../engine/battle";
import { isSeated, type Command } from "../../engine/command";
import { AWAY } from "./board";
import { isEngaged } from "./engagement";
import { canStepAside } from "./moves";
import { stillToAnswer } from "./parting";
import { placesOf } from "./places";
import { areClose } from "./range";
import type { GridlessBattle, GridlessUnit, SeatedUnit } from "./state";

function retreatsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  if (!isEngaged(battle, unit)) return [];
  const exits = placesOf(battle.board).get(unit.at)?.feet ?? [];
  return [...new Set([unit.at, ...exits.filter(({ steps }) => steps === 1).map(({ to }) => to)])];
}

export function offersTo(battle: GridlessBattle, unit: GridlessUnit): Command[] {
  const offer = (type: string, fields?: object): Command => ({ type, unit: unit.id, ...fields });
  const places = [...placesOf(battle.board).keys()];
  if (!isSeated(unit)) return places.map((at) => offer("seat", { at }));
  if (isSeating(battle)) return [];
  if (battle.waiting?.unit === unit.id) return [offer("resume")];
  if (stillToAnswer(battle).includes(unit.id)) return [true, false].map((take) => offer("react", { take }));

  const destinations = places.filter((to) => to !== AWAY && (to !== unit.at || canStepAside(battle, unit)));
  const others = battle.units.filter((other) => isPresent(other) && !other.hidden && !areClose(battle, unit, other));
  return [
    ...attackOffers(battle, unit),
    ...others.map(({ id }) => offer("move", { closeTo: id })),
    ...destinations.map((to) => offer("move", { to })),
    ...retreatsOf(battle, unit).map((to) => offer("disengage", { to })),
    offer("other"),
    offer("endTurn"),
  ];
}
