import * as v from "valibot";
import { textSchema, wholeNumber } from "../../engine/schemas";
import {
  causes,
  events,
  placeField,
  problems,
  strikeEntries,
  unitField as unit,
  unitsField as units,
  type Declared,
} from "../../engine/vocabulary";

const target = unit;
const to = placeField;
const text = v.string();
const number = v.number();
const extra = v.optional(v.boolean());
const formulas = v.optional(v.array(text));
/** Both parties are named, so that a chase after a hidden unit stays hidden too. */
const parties = { pursuers: units, quarry: units };

/** The host's description of a layout edit. `stamp` is unique to the edit. */
export const layoutEditEntries = {
  stamp: wholeNumber(0),
  undone: v.optional(v.boolean()),
  ...v.entriesFromList(["kind", "name", "other", "trait"], v.optional(textSchema)),
};

export const gridlessEvents = [
  events(layoutEditEntries, ["routine"], "layoutEdited"),
  events({}, [], "boardChanged"),
  events({ unit, to, extra }, ["leadUp"], "exposed", "turnedTail"),
  events({ unit, to, extra }, ["move", "leadUp"], "disengaged"),
  events({ unit, target }, ["leadUp"], "letGo"),
  events({ unit, target }, [], "placedClose"),
  events({ unit, target, to, extra }, ["move", "leadUp"], "closedWith"),
  events(
    { unit, target, kind: v.optional(text), item: v.optional(text), ...strikeEntries },
    ["attack", "systemRoll", "leadUp"],
    "partingAttack",
  ),
  events({ unit, target, range: v.optional(text) }, [], "rangeFixed", "rangeFreed"),
  events({ target }, ["leadUp"], "allLetGo"),
  events({ units, pursuers: v.optional(units) }, ["notable"], "caught", "escaped"),
  events({ units, target }, ["notable"], "ranDown"),
  events({ units, to }, [], "displaced", "returned"),
  events({ units, speed: number }, [], "speedSet"),
  events({ from: placeField, to }, [], "doorOpened", "doorShut", "doorLocked", "doorUnlocked"),
  events({ unit, from: placeField, to, extra }, [], "openedDoor", "shutDoor"),
  events({ unit }, ["leadUp"], "strikeHeld"),
  events({ unit }, ["notable"], "ranAway"),
  events(parties, ["notable"], "chaseStarted"),
  events({ ...parties, lead: number }, [], "chaseEnded", "chaseHeld", "pursuersGained", "quarryGained"),
  events({ ...parties, lead: number, pursuersTotal: number, quarryTotal: number, formulas }, [], "contestRolled"),
  events({ unit, ...parties, lead: number, total: number, formula: v.optional(text) }, ["leadUp"], "rolledForChase"),
];

export const gridlessProblems = [
  problems({}, "budgetTooSmall", "chaseUnderWay", "chasingItself", "noChase", "needsTwoUnits", "noSuchDoor"),
  problems({}, "nobodyToAnswer", "partingAttacksFirst", "disengageIntoMelee", "disengageOneStep"),
  problems({}, "disengageOverBarrier", "contestHeld", "partyHasRolled", "doorIsLocked", "doorElsewhere", "doorAsAsked"),
  problems({ unit }, "noMoveWaiting", "noPartingAttack", "notEngaged", "notOnBoard", "othersAnswerFirst", "unitAway"),
  problems({ unit }, "downInChase", "notInChase"),
  problems({ target }, "alreadyClose", "beyondSpell", "beyondThrowing", "needsClose", "outOfSight"),
  problems({ target, limit: number }, "beyondMaxZones"),
  problems({ to }, "noWayThere"),
  causes({}, "noZones", "toOrCloseTo"),
  causes({ id: text }, "duplicatePlace", "joinerNeedsPlace", "linkToItself", "linkToNowhere", "reservedPlace"),
  causes({ id: text }, "unknownPlace", "placeOffMap"),
];

declare module "../../engine/vocabulary" {
  interface Events {
    gridless: Declared<typeof gridlessEvents>;
  }
}

declare module "../../engine/result" {
  interface Problems {
    gridless: Declared<typeof gridlessProblems>;
  }
}
