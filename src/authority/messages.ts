import * as v from "valibot";
import { events, problems, sideField, unitField, unitsField, type Declared } from "../engine/vocabulary";

// The events and problems that come from authority and the hosts, and not from a rule.

export const tableEvents = [
  events({ entry: v.number() }, [], "undone", "redone"),
  events({ side: sideField }, ["notable"], "won"),
  events({ minutes: v.number() }, [], "timerSet"),
  events({}, [], "timerStopped"),
  events({ unit: unitField, target: unitField }, [], "hitSetAside"),
  events({ unit: unitField, amount: v.number() }, ["outcome", "aftermath"], "hpLost", "hpGained"),
  events({ units: unitsField }, [], "hpKept"),
  events({ unit: unitField }, [], "couldNotAct"),
  events({ unit: v.optional(unitField) }, ["routine"], "appealed"),
  events({ unit: v.optional(unitField) }, [], "appealAllowed", "appealDeclined"),
];

export const tableProblems = [
  problems({}, "gmOnly", "notYours", "appealGone", "nothingToUndo", "nothingToRedo", "offTheBoard", "dragCutShort"),
  problems(
    {},
    "gamePaused",
    "noGm",
    "noServer",
    "noBattle",
    "unconfirmed",
    "saveFailed",
    "cancelled",
    "messageTooLarge",
  ),
  problems({}, "tooManyMessages", "fileNotJson", "fileForeign", "fileOtherScene", "appealChanged"),
  problems({}, "fileNotLayout", "libraryFull", "layoutNeedsName", "layoutInFight", "noTokenForObject"),
  problems({}, "layoutHeld", "methodLocked"),
  problems({}, "nobodyToOrder", "noOrders", "ordersWait", "noHitsWaiting"),
  problems({}, "oneTarget", "onlyEndTurn", "initiativeFixed"),
  problems({ unit: unitField }, "tokenLocked", "tokenHeld"),
  problems({ field: v.string() }, "storedDamaged", "fileDamaged"),
  problems({ format: v.number() }, "storedNewer"),
  problems({ limit: v.number() }, "fileTooLarge", "layoutTooLarge"),
];

declare module "../engine/events" {
  interface Events {
    table: Declared<typeof tableEvents>;
  }
}

declare module "../engine/problems" {
  interface Problems {
    table: Declared<typeof tableProblems>;
  }
}
