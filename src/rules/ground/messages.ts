import * as v from "valibot";
import {
  causes,
  events,
  placeField as place,
  problems,
  sideField,
  unitField as unit,
  unitsField as units,
  type Declared,
} from "../../engine/vocabulary";

const target = unit;
const text = v.string();
const number = v.number();
const roll = { die: number, bonus: number, total: number };
const cell = { row: number, column: text, value: v.optional(text), limit: v.optional(number) };

export const groundEvents = [
  events({}, [], "eventConsequenceSet"),
  events({ unit }, [], "consented", "consentWithdrawn", "turnMissed", "specialCancelled", "specialDeclined"),
  events({ unit }, ["notable", "nowActive"], "recovered"),
  events({ unit, at: place }, ["fall", "nowGone"], "destroyed"),
  events({ unit, at: place }, ["fall"], "ejected"),
  events({ unit, at: place }, ["fall", "beaten", "nowDown"], "knockedDown"),
  events({ unit, at: place }, ["fall", "beaten"], "routed"),
  events({ unit, at: place }, [], "unloaded"),
  events({ unit, at: place }, ["leadUp"], "disembarked", "wading"),
  events({ unit, at: place }, ["notable"], "halted"),
  events({ unit, to: place }, ["leadUp"], "retreated"),
  events({ unit, from: place, to: place, path: v.array(v.unknown()) }, ["move", "leadUp"], "marched"),
  events({ unit, count: number }, [], "retreatSet"),
  events({ unit, heading: number }, ["leadUp"], "turned"),
  events({ unit, carrier: unit }, ["notable"], "boarded"),
  events({ unit, carrier: unit }, ["leadUp"], "embarked"),
  events({ unit, target }, ["leadUp"], "counterattacked", "letPass"),
  events({ unit, target, ...roll, dc: number }, ["attack", "outcome"], "hit", "missed"),
  events({ unit, square: place, ...roll }, ["leadUp"], "shelled"),
  events({ unit, ...roll, dc: number, mastery: v.optional(text) }, ["notable"], "specialWorked", "specialFailed"),
  events({ unit, hp: number }, ["outcome", "aftermath"], "damaged"),
  events({ unit, hp: number }, ["aftermath", "notable"], "healed"),
  events({ unit, hp: number, moves: number, attacks: number, unsigned: v.optional(v.boolean()) }, [], "corrected"),
  events({ unit, hp: number, unitType: text, masteries: v.array(v.unknown()) }, [], "declared", "approved"),
  events({ unit, amount: text, until: number }, [], "moveChanged", "attackChanged", "defenseChanged"),
  events({ unit, text }, ["notable"], "lastingConsequence"),
  events({ unit, text }, [], "specialRequested"),
  events({ units }, [], "consequenceSet", "effectsEnded"),
  events({ units, text }, [], "lastingDeclared"),
  events({ text }, ["notable"], "narrated"),
  events({ count: number, until: number }, [], "obstructed"),
  events({ unitType: text, numbers: v.optional(v.array(number)) }, [], "variantSet"),
  events({ name: text }, [], "objectiveSet"),
  events({ name: text, side: sideField, score: number }, ["notable"], "scored", "objectiveMet"),
];

export const groundProblems = [
  problems({}, "boardingAlone", "boardingNeedsCarrier", "boardingNeedsFoot", "carrierFull"),
  problems({}, "notFriendlyCarrier", "brokenPath", "noDiagonals", "consentNeeded", "ownConsentNeeded"),
  problems({}, "declarationsLocked", "noFreeSquare", "ownSquare", "shellSquares", "typeInUse", "noUnitTicked"),
  problems({}, "rangeBackwards", "nameNeeded", "nobodyToDeploy", "rosterNotSaved", "oddsNeedGround"),
  problems({ unit }, "alreadyFacing", "mustGoAhead", "turnTooSharp", "turnsFreely", "noMoveLeft", "heldInMelee"),
  problems({ unit }, "notRetreating", "cannotRide", "embarkAfterAttack", "isPassenger", "notAboard", "oneSeatChange"),
  problems({ unit }, "closeAttackAlone", "heavyWeaponsFired", "heavyWeaponsWalked", "pinned", "noAttacksLeft"),
  problems({ unit }, "tooFewAttacks", "noCounterattack", "notArtillery", "retreatedFromMelee", "nothingRequested"),
  problems({ unit }, "oneSpecial", "lastingNeedsConsent", "declarationChanged"),
  problems({ unit, hp: number }, "aboveFullHp"),
  problems({ unit, mastery: text }, "masteryRequired", "masteryNotHeld"),
  problems({ unit, squares: number, move: number }, "beyondMove"),
  problems({ target }, "targetAboard", "targetConsentNeeded", "targetDown"),
  problems({ range: number, least: number }, "belowRange"),
  problems({ range: number, most: number }, "aboveRange"),
  problems({ squares: number }, "noSpotter", "retreatDistance"),
  problems({ square: place }, "squareBlocked", "stoppedByInfantry"),
  problems({ to: place }, "noWayAhead", "noWayThrough"),
  causes({}, "noSquareGrid", "rosterEmpty", "rosterNoHeader", "rosterNotText", "rosterTooLarge"),
  causes({ id: text }, "incompleteType", "needsSquare", "unknownObjective", "unknownType"),
  causes({ width: number, height: number }, "offBoard"),
  causes({ value: text }, "squareName"),
  causes({ limit: number }, "rosterTooLong", "tooManySquares"),
  causes({ row: number }, "rosterQuotes"),
  causes({ field: v.string(), least: number, most: number }, "outOfRange"),
  causes(cell, "rosterColumnTwice", "rosterEmptyCell", "rosterLongCell", "rosterStrayCell"),
  causes(cell, "rosterEmailName", "rosterConsent", "rosterHp", "rosterType"),
  causes(cell, "rosterMasteries", "rosterMasteryList", "rosterRank", "rosterCombatMastery"),
];

declare module "../../engine/vocabulary" {
  interface Events {
    ground: Declared<typeof groundEvents>;
  }
}

declare module "../../engine/result" {
  interface Problems {
    ground: Declared<typeof groundProblems>;
  }
}
