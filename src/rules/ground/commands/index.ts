import { areHostile, isActive, isSeating } from "../../../engine/battle";
import { isSeated, type CommandIn } from "../../../engine/command";
import { commonCommands } from "../../../engine/common-commands";
import { distance, HEADING_OFFSETS, isSameSquare } from "../grid";
import { groundUnitsAt, isVisible, ridesUnseen, spottedFor } from "../presence";
import { arrivalsOf, counterattackOf, isBarredTo } from "../routes";
import type { GroundBattle, GroundUnit, Placed, Square } from "../state";
import { angleBetween, hasTrait, isCapital, isFoot, isTroop, turningOf, turnLimit } from "../stats";
import { retreatSquares } from "../upkeep";
import { attackCommands } from "./attack";
import { declarationCommands } from "./declarations";
import { movementCommands } from "./movement";
import { rulingCommands } from "./rulings";
import { specialCommands } from "./special";

export const groundCommands = {
  ...commonCommands,
  ...movementCommands,
  ...attackCommands,
  ...specialCommands,
  ...declarationCommands,
  ...rulingCommands,
};

export type GroundCommand = CommandIn<typeof groundCommands>;

/** Any free square is a legal seat. On a board larger than this, only the first ones are listed. */
const MAX_SEAT_OFFERS = 2500;

function seatOffers(battle: GroundBattle, unit: GroundUnit): GroundCommand[] {
  const { width, height } = battle.board;
  const squareCount = unit.at ? 0 : width * height;
  const offers: GroundCommand[] = [];
  for (let key = 0; key < squareCount && offers.length < MAX_SEAT_OFFERS; key++) {
    const at: Square = [key % width, Math.floor(key / width)];
    if (!isBarredTo(battle, unit, at)) offers.push({ unit: unit.id, type: "seat", at });
  }
  // Every offer names its unit, though this command does not read the field.
  const approval = { unit: unit.id, type: "approve", units: [unit.id] } as const;
  return unit.approved ? offers : [...offers, approval];
}

function moveOffers(battle: GroundBattle, unit: Placed): GroundCommand[] {
  if (unit.aboard) return [{ unit: unit.id, type: "disembark" }];
  const squares = [...arrivalsOf(battle, unit).values()].map(([step]) => step?.at);
  const moves = squares.map((to): GroundCommand => ({ unit: unit.id, type: "move", to }));
  const turning = turningOf(battle, unit);
  const limit = turning ? turnLimit(unit, turning) : 0;
  const headings = [...HEADING_OFFSETS.keys()].filter(
    (to) => to !== unit.heading && angleBetween(unit.heading ?? 0, to) <= limit,
  );
  return [...moves, ...headings.map((heading): GroundCommand => ({ unit: unit.id, type: "turn", heading }))];
}

function offersOn(battle: GroundBattle, unit: Placed, other: Placed): GroundCommand[] {
  if (!isActive(other) || other === unit) return [];
  const isHere = !unit.aboard && isSameSquare(unit.at, other.at);
  const isCarrier = hasTrait(battle, other, "carrier");
  if (!areHostile(unit, other)) {
    const isKnown = !other.hidden || (unit.hidden && unit.player === other.player);
    const mayRide = isHere && isCarrier && isTroop(battle, unit) && isKnown;
    return mayRide ? [{ unit: unit.id, type: "embark", carrier: other.id }] : [];
  }
  if (other.hidden || ridesUnseen(battle, other)) return [];
  const attack = { unit: unit.id, type: "attack", targets: [other.id] } as const;
  const mayAim = !other.aboard && (!hasTrait(battle, unit, "artillery") || isCapital(battle, other));
  const mayBoard = isHere && isFoot(battle, unit) && (isCarrier || other.aboard);
  return [...(mayAim ? [attack] : []), ...(mayBoard ? [{ ...attack, boarding: true }] : [])];
}

/** The squares with an enemy in them come first. */
function shellOffers(battle: GroundBattle, unit: Placed): GroundCommand[] {
  if (!hasTrait(battle, unit, "artillery")) return [];
  const held: GroundCommand[] = [];
  const empty: GroundCommand[] = [];
  for (const at of spottedFor(battle, unit)) {
    const isHeld = groundUnitsAt(battle, at).some((other) => areHostile(unit, other) && isVisible(other));
    const list = isHeld ? held : empty;
    list.push({ unit: unit.id, type: "attack", square: at });
  }
  return [...held, ...empty];
}

export function offers(battle: GroundBattle, unit: GroundUnit): GroundCommand[] {
  if (isSeating(battle) || !isSeated(unit)) return seatOffers(battle, unit);
  if (unit.owes === "retreat")
    return retreatSquares(battle, unit).map((to) => ({ unit: unit.id, type: "retreat", to }));
  if (counterattackOf(battle)?.asked === unit)
    return [true, false].map((take) => ({ unit: unit.id, type: "react", take }));
  if (!isActive(unit)) return [{ unit: unit.id, type: "endTurn" }];
  const rangeTo = (other: Placed): number => distance(battle, unit.at, other.at);
  const nearestFirst = battle.units.filter(isSeated).sort((a, b) => rangeTo(a) - rangeTo(b));
  return [
    ...moveOffers(battle, unit),
    ...nearestFirst.flatMap((other) => offersOn(battle, unit, other)),
    ...shellOffers(battle, unit),
    { unit: unit.id, type: unit.request === null ? "requestSpecial" : "cancelSpecial" },
    { unit: unit.id, type: "endTurn" },
  ];
}
