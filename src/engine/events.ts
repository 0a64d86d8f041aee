import * as v from "valibot";
import { textSchema } from "./schemas";
import {
  events,
  openTraitEntries,
  placeField,
  sideField,
  targetsField,
  unitField,
  unitsField,
  type Declared,
  type Exclusive,
} from "./vocabulary";

const [unit, units, side] = [unitField, unitsField, sideField];
const text = v.string();
const number = v.number();
const extra = v.optional(v.boolean());
/** A message that names a hidden carrier is secret, as one about a hidden rider is. */
const carrier = unit;
const attackNotes = {
  extra,
  cover: v.optional(targetsField),
  ...v.entriesFromList(["item", "range"], v.optional(text)),
  ...v.entriesFromList(["extreme", "pointBlank", "reaction"], v.optional(v.boolean())),
};

/** The result of an attack that the game system rolled for the module, without posting a card. */
export const strikeEntries = {
  outcome: v.optional(v.picklist(["hit", "critical", "miss"])),
  working: v.optional(textSchema),
};

export const commonEvents = [
  events({}, [], "fightStarted", "turnCleared"),
  events({ round: number }, ["routine"], "roundStarted"),
  events({ side }, ["routine"], "phaseStarted"),
  events({ side }, ["notable", "nowGone"], "withdrew"),
  events({ unit }, ["routine"], "turnStarted", "turnEnded"),
  events({ unit }, ["notable", "nowGone"], "removed"),
  events({ unit }, [], "moveLapsed", "marchLapsed"),
  events({ units }, ["notable", "nowActive"], "joined"),
  events({ units }, [], "deployed", "concealed", "hiddenInArea"),
  events({ units }, ["notable"], "revealed"),
  events({ units }, ["fall", "nowDown"], "fell"),
  events({ units }, ["aftermath", "notable", "nowActive"], "rose"),
  events({ units, extra }, ["leadUp"], "tookOff", "landed"),
  events({ units, condition: v.optional(text) }, ["routine", "notable"], "incapacitated", "immobilized"),
  events({ units }, ["routine"], "canActAgain", "canMoveAgain"),
  events({ unit, carrier }, [], "mounted", "dismounted"),
  events({ unit, carrier, to: placeField }, ["leadUp"], "carriedAlong"),
  events({ unit }, ["notable", "nowGone"], "carriedOff"),
  events({ unit, at: placeField, unsigned: v.optional(v.boolean()) }, ["routine"], "seated"),
  events({ unit, at: placeField, unsigned: v.optional(v.boolean()) }, [], "placed"),
  events({ unit, to: placeField, extra }, ["move", "leadUp"], "moved"),
  events({ unit, side }, [], "changedSide"),
  events({ unit, actions: number, freeMoves: number }, [], "budgetSet"),
  events({ unit, note: v.optional(text), extra }, ["leadUp"], "didOther"),
  events(
    { unit, kind: text, targets: targetsField, ...attackNotes, ...strikeEntries },
    ["attack", "systemRoll", "leadUp"],
    "attacked",
  ),
  events({ unit, at: placeField, text }, ["notable"], "hazard"),
  events({ at: placeField, side: v.optional(side), traits: v.object(openTraitEntries) }, ["notable"], "terrainSet"),
];

/** The layers above add their own events here, so that the engine need name none of them. */
export interface Events {
  common: Declared<typeof commonEvents>;
}

/** Something that happened: a type that presentation words, and the values that the wording needs. */
export type BattleEvent = Exclusive<Events[keyof Events]>;
