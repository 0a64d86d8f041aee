import { areHostile, isActive, isSeating } from "../../engine/battle";
import { isSeated, type Command } from "../../engine/command";
import { retreatSquares } from "./casualties";
import { isConcealed } from "./commands/attack";
import { angleBetween, turningOf, turnLimit } from "./facing";
import { hasTrait, isFoot, isTroop, typeOf } from "./figures";
import { distance, isSameSquare, STEPS } from "./grid";
import { counterattackOf } from "./march";
import { groundUnitsAt, isVisible } from "./presence";
import { arrivalsOf, isBarredTo } from "./routes";
import { spottedFor } from "./spotting";
import type { GroundBattle, GroundUnit, Placed, Square } from "./state";

/** Any free square is a legal seat. On a board larger than this, only the first ones are listed. */
const MAX_SEAT_OFFERS = 2500;

function seatOffers(battle: GroundBattle, unit: GroundUnit): Command[] {
  const { width, height } = battle.board;
  const offers: Command[] = [];
  for (let key = 0; !unit.at && key < width * height && offers.length < MAX_SEAT_OFFERS; key++) {
    const at: Square = [key % width, Math.floor(key / width)];
    if (!isBarredTo(battle, unit, at)) offers.push({ type: "seat", at });
  }
  return unit.approved ? offers : [...offers, { type: "approve", units: [unit.id] }];
}

function moveOffers(battle: GroundBattle, unit: Placed): Command[] {
  if (unit.aboard) return [{ type: "disembark" }];
  const moves = [...arrivalsOf(battle, unit).values()].map(([step]) => ({ type: "move", to: step?.at }));
  const turning = turningOf(battle, unit);
  const limit = turning ? turnLimit(unit, turning) : 0;
  const headings = [...STEPS.keys()].filter(
    (to) => to !== unit.heading && angleBetween(unit.heading ?? 0, to) <= limit,
  );
  return [...moves, ...headings.map((heading) => ({ type: "turn", heading }))];
}

function offersOn(battle: GroundBattle, unit: Placed, other: Placed): Command[] {
  if (!isActive(other) || other === unit) return [];
  const isHere = !unit.aboard && isSameSquare(unit.at, other.at);
  const isCarrier = hasTrait(battle, other, "carrier");
  if (!areHostile(unit, other)) {
    const mayRide = isHere && isCarrier && isTroop(battle, unit) && (unit.hidden || !other.hidden);
    return mayRide ? [{ type: "embark", carrier: other.id }] : [];
  }
  if (isConcealed(battle, other)) return [];
  const attack = { type: "attack", targets: [other.id] };
  const mayAim = !other.aboard && (!hasTrait(battle, unit, "artillery") || typeOf(battle, other).class === "capital");
  const mayBoard = isHere && isFoot(battle, unit) && (isCarrier || other.aboard);
  return [...(mayAim ? [attack] : []), ...(mayBoard ? [{ ...attack, boarding: true }] : [])];
}

/** The squares with an enemy in them come first. */
function shellOffers(battle: GroundBattle, unit: Placed): Command[] {
  if (!hasTrait(battle, unit, "artillery")) return [];
  const [held, empty]: [Command[], Command[]] = [[], []];
  for (const { at, spotter } of spottedFor(battle, unit).values()) {
    const isHeld = groundUnitsAt(battle, at).some((other) => areHostile(unit, other) && isVisible(other));
    if (spotter) (isHeld ? held : empty).push({ type: "attack", square: at });
  }
  return [...held, ...empty];
}

function offersFor(battle: GroundBattle, unit: GroundUnit): Command[] {
  if (isSeating(battle) || !isSeated(unit)) return seatOffers(battle, unit);
  if (unit.owes === "retreat") return retreatSquares(battle, unit).map((to) => ({ type: "retreat", to }));
  if (counterattackOf(battle)?.asked === unit) return [true, false].map((take) => ({ type: "react", take }));
  if (!isActive(unit)) return [{ type: "endTurn" }];
  const rangeTo = (other: Placed): number => distance(battle, unit.at, other.at);
  const nearestFirst = battle.units.filter(isSeated).sort((a, b) => rangeTo(a) - rangeTo(b));
  return [
    ...moveOffers(battle, unit),
    ...nearestFirst.flatMap((other) => offersOn(battle, unit, other)),
    ...shellOffers(battle, unit),
    { type: unit.request === null ? "requestSpecial" : "cancelSpecial" },
    { type: "endTurn" },
  ];
}

export function offers(battle: GroundBattle, unit: GroundUnit): Command[] {
  return offersFor(battle, unit).map((offer) => ({ unit: unit.id, ...offer }));
}
