import * as v from "valibot";
import { areHostile, findUnits, isSeating } from "../../../engine/battle";
import {
  actionCommand,
  ANSWER,
  isSeated,
  MOVEMENT,
  OWNER,
  unitCommand,
  type CommandRules,
} from "../../../engine/command";
import { firstObjection, invalid, refuse, type Objections, type Problem } from "../../../engine/result";
import { listOf } from "../../../engine/schemas";
import { targetField } from "../../../engine/vocabulary";
import { isBlocked, isSameSquare, refuseOffBoard } from "../grid";
import { isInMelee, isStanding, passengersOf } from "../presence";
import { advance, findRoute, judgePath } from "../routes";
import { hasMark, headingSchema, squareField, squareSchema, withMarks, type GroundBattle, type Placed } from "../state";
import { angleBetween, hasTrait, isTroop, turningOf, turnLimit } from "../stats";
import { retreatDistanceOf, retreatSquares } from "../upkeep";
import { passengerObjection } from "./attack";

const noMoveLeft = (unit: Placed): Objections => [
  passengerObjection(unit),
  unit.moves > 0 ? undefined : { code: "noMoveLeft", unit: unit.id },
];

/** The objections to moving after having attacked in this turn. */
export function heldByAttack(battle: GroundBattle, unit: Placed): Objections {
  if (!hasMark(unit, "attacked")) return undefined;
  const isHeld = hasMark(unit, "startedInMelee") && isInMelee(battle, unit) && !hasTrait(battle, unit, "wader");
  return [
    hasTrait(battle, unit, "heavyWeapons") ? { code: "heavyWeaponsFired", unit: unit.id } : undefined,
    isHeld ? { code: "heldInMelee", unit: unit.id } : undefined,
  ];
}

const seatChangeObjection = (unit: Placed): Problem | undefined =>
  hasMark(unit, "changedSeat") ? { code: "oneSeatChange", unit: unit.id } : undefined;

const moveEntries = {
  to: v.optional(squareField),
  path: v.optional(v.pipe(listOf(squareSchema), v.nonEmpty())),
  /** Where to face on arrival. */
  heading: v.optional(headingSchema),
};

export const movementCommands = {
  move: actionCommand(MOVEMENT, moveEntries, (battle, unit, { to, path: given, heading }) => {
    const end = given?.[given.length - 1] ?? to;
    if (!end) return invalid("badField", { field: "command.to" });
    const offBoard = refuseOffBoard(battle, given ?? [end]);
    if (offBoard) return offBoard;
    if (!given && isSameSquare(end, unit.at)) return refuse({ code: "alreadyThere", unit: unit.id });
    const route = given ? judgePath(battle, unit, given, heading) : findRoute(battle, unit, end, heading);
    const { path, provokes } = route;
    const marks = withMarks(unit, "walked");
    if (heading === undefined && turningOf(battle, unit) && !hasMark(unit, "mayTurn")) marks.push("mayTurn");
    if (route.turnedSharply && !hasMark(unit, "turnedSharply")) marks.push("turnedSharply");
    return {
      objection: [noMoveLeft(unit), heldByAttack(battle, unit), route.objection],
      details: { path, provokes },
      apply(draft) {
        draft.update(unit.id, { moves: Math.max(0, unit.moves - 1), marks, aboard: null });
        const forced = firstObjection(route.objection) !== undefined;
        const move = {
          unit: unit.id,
          path,
          heading: heading ?? null,
          answered: [],
          forced,
          provokes: hasMark(unit, "attacked"),
        };
        advance(draft, battle, unit, move);
      },
    };
  }),

  /** In the square where its move ended, or else in place of moving. */
  turn: actionCommand({ ...OWNER, movement: "turns" }, { heading: headingSchema }, (battle, unit, { heading }) => {
    const turning = turningOf(battle, unit);
    if (!turning) return refuse({ code: "turnsFreely", unit: unit.id });
    const angle = angleBetween(unit.heading ?? 0, heading);
    if (angle === 0) return refuse({ code: "alreadyFacing", unit: unit.id });
    const isFree = hasMark(unit, "mayTurn");
    const tooSharp: Problem | undefined =
      angle > turnLimit(unit, turning) ? { code: "turnTooSharp", unit: unit.id } : undefined;
    return {
      objection: [isFree ? undefined : noMoveLeft(unit), tooSharp],
      apply(draft) {
        const marks = unit.marks.filter((mark) => mark !== "mayTurn");
        draft.update(unit.id, { heading, marks, moves: isFree ? unit.moves : Math.max(0, unit.moves - 1) });
        draft.emit({ type: "turned", unit: unit.id, heading });
      },
    };
  }),

  /** The heading in which to deploy. */
  face: unitCommand(ANSWER, { heading: headingSchema }, (battle, unit, { heading }) => ({
    objection: isSeating(battle) ? undefined : { code: "seatingOver" },
    apply: (draft) => draft.update(unit.id, { heading }),
  })),

  embark: actionCommand(OWNER, { carrier: targetField }, (battle, unit, { carrier: id }) => {
    const found = findUnits(battle, [id]);
    if (!found.ok) return found;
    const [carrier] = found.units;
    const passengers = passengersOf(battle);
    if (!carrier || !isStanding(carrier) || (carrier.hidden && !unit.hidden)) return refuse({ code: "noSuchTarget" });
    if (!isTroop(battle, unit) || passengers.has(unit.id)) return refuse({ code: "cannotRide", unit: unit.id });

    if (carrier === unit || areHostile(unit, carrier) || !hasTrait(battle, carrier, "carrier")) {
      return refuse({ code: "notFriendlyCarrier" });
    }
    const seated = passengers.get(id);
    // A hidden passenger makes room, since a refusal would give it away.
    const makesRoom = seated?.hidden && !unit.hidden;
    if (seated && !makesRoom) return refuse({ code: "carrierFull" });
    return {
      objection: [
        passengerObjection(unit),
        seatChangeObjection(unit),
        hasMark(unit, "attacked") ? { code: "embarkAfterAttack", unit: unit.id } : undefined,
        isSameSquare(unit.at, carrier.at)
          ? undefined
          : { code: "carrierElsewhere", unit: unit.id, carrier: carrier.id },
      ],
      apply(draft) {
        if (seated) {
          draft.update(seated.id, { aboard: null });
          draft.emit({ type: "unloaded", unit: seated.id, at: seated.at });
        }
        const marks = withMarks(unit, "changedSeat");
        draft.update(unit.id, { aboard: id, at: carrier.at, moves: 0, attacks: 0, marks });
        draft.emit({ type: "embarked", unit: unit.id, carrier: id });
      },
    };
  }),

  disembark: actionCommand(OWNER, {}, (battle, unit) => {
    if (!unit.aboard) return refuse({ code: "notAboard", unit: unit.id });
    const blocked: Objections = isBlocked(battle, unit.at) ? { code: "squareBlocked", square: unit.at } : undefined;
    return {
      objection: [seatChangeObjection(unit), blocked],
      apply(draft) {
        draft.update(unit.id, { aboard: null, marks: withMarks(unit, "changedSeat") });
        draft.emit({ type: "disembarked", unit: unit.id, at: unit.at });
      },
    };
  }),

  /** A routed unit falls back. */
  retreat: unitCommand({ ...ANSWER, ...MOVEMENT }, { to: squareField }, (battle, unit, { to }, rules) => {
    const place = rules.locate(battle, unit, to);
    if (!place.ok) return place;
    if (unit.owes !== "retreat" || !isSeated(unit)) return refuse({ code: "notRetreating", unit: unit.id });
    const isOffered = retreatSquares(battle, unit).some((at) => isSameSquare(at, to));
    return {
      objection: isOffered ? undefined : { code: "retreatDistance", squares: retreatDistanceOf(battle, unit) },
      apply(draft) {
        rules.relocate(draft, unit.id, to);
        if (unit.retreatDistance !== undefined) draft.update(unit.id, { retreatDistance: undefined });
        draft.emit({ type: "retreated", unit: unit.id, to });
      },
    };
  }),
} satisfies CommandRules<GroundBattle>;
