import * as v from "valibot";
import {
  canBeChosen,
  findUnit,
  findUnits,
  isPresent,
  isSeating,
  slotSchema,
  takesTurns,
  type Battle,
  type Draft,
  type Unit,
} from "./battle";
import {
  anyUnitCommand,
  battleCommand,
  fighterCommand,
  GM_ONLY,
  MOVEMENT,
  OWNER,
  unitCommand,
  type CommandIn,
  type CommandRules,
} from "./command";
import { invalid, refuse, type Problem, type Refusal } from "./result";
import { rosterCommands } from "./roster";
import type { Plan, RuleSet } from "./rule-set";
import { idSchema, listOf, wholeNumber } from "./schemas";
import { likelySlot, turnOrderOf, turnOrderSchema, withTurnOrderEntry } from "./turn-orders";
import {
  actingUnits,
  endTurns,
  giveTurn,
  jumpToTurn,
  pauseTurns,
  possibleSuccessors,
  seatingQueue,
  seatUnit,
} from "./turns";
import { placeField, targetField, unitsField } from "./vocabulary";

const placesSchema = listOf(v.object({ unit: idSchema, at: v.unknown() }));

function seatObjection(battle: Battle, unit: Unit): Problem | undefined {
  if (unit.at !== null) return { code: "alreadySeated", unit: unit.id };
  return seatingQueue(battle)[0]?.id === unit.id ? undefined : { code: "notItsChoice", unit: unit.id };
}

const seatingCommands = {
  seat: unitCommand(MOVEMENT, { at: placeField }, (battle, unit, { at }, rules) => {
    const place = rules.locate(battle, unit, at);
    if (!place.ok) return place;
    return { objection: seatObjection(battle, unit), apply: (draft) => seatUnit(draft, rules, unit.id, place.at) };
  }),

  /** Sets the place that units take automatically when their turn to be seated comes. Null clears it. */
  presetSeat: battleCommand(GM_ONLY, { units: unitsField, at: placeField }, (battle, { units, at }, rules) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const presets = new Map<string, unknown>();
    for (const unit of found.units) {
      const place = at === null ? ({ ok: true, at } as const) : rules.locate(battle, unit, at);
      if (!place.ok) return place;
      if (unit.at === null && isPresent(unit)) presets.set(unit.id, place.at);
    }
    if (!isSeating(battle)) return refuse({ code: "seatingOver" });
    return { apply: (draft) => draft.updateEach([...presets.keys()], ({ id }) => ({ preset: presets.get(id) })) };
  }),

  /** A player's own preset. It emits no event, so that nobody learns of the choice before the unit's slot. */
  chooseAhead: unitCommand(OWNER, { at: placeField }, (battle, unit, { at }, rules) => {
    const place = at === null ? ({ ok: true, at } as const) : rules.locate(battle, unit, at);
    if (!place.ok) return place;
    if (unit.at !== null) return refuse({ code: "alreadySeated", unit: unit.id });
    return { apply: (draft) => draft.update(unit.id, { preset: place.at }) };
  }),

  /** Seats many units at once, out of order. */
  deploy: battleCommand(GM_ONLY, { places: placesSchema }, (battle, { places }, rules) => {
    const wanted = new Map(places.map(({ unit, at }) => [unit, at]));
    const found = findUnits(battle, [...wanted.keys()]);
    if (!found.ok) return found;
    const seats = new Map<string, NonNullable<unknown>>();
    for (const unit of found.units.filter(isPresent)) {
      const place = rules.locate(battle, unit, wanted.get(unit.id));
      if (!place.ok) return place;
      seats.set(unit.id, place.at);
    }
    if (!isSeating(battle)) return refuse({ code: "seatingOver" });
    return {
      apply(draft) {
        draft.updateEach([...seats.keys()], () => ({ preset: null }));
        for (const [id, at] of seats) rules.relocate(draft, id, at);
        if (seats.size > 0) draft.emit({ type: "deployed", units: [...seats.keys()] });
      },
    };
  }),

  /** With `override`, it also brings back a unit that is gone. */
  place: anyUnitCommand(GM_ONLY, { at: placeField }, (battle, unit, { at }, rules) => {
    const place = rules.locate(battle, unit, at);
    if (!place.ok) return place;
    return {
      objection: isPresent(unit) ? undefined : { code: "unitGone", unit: unit.id },
      apply(draft) {
        draft.update(unit.id, { preset: null, status: isPresent(unit) ? unit.status : "active" });
        rules.relocate(draft, unit.id, place.at);
        draft.emit({ type: "placed", unit: unit.id, at: place.at });
      },
    };
  }),
} satisfies CommandRules;

const MAX_ROUND = 1_000_000;
const roundField = v.optional(wholeNumber(1, MAX_ROUND));
const slotField = v.optional(slotSchema);

function endTurnOf(draft: Draft, unit: Unit): void {
  endTurns(draft, [unit]);
  draft.emit({ type: "turnEnded", unit: unit.id });
}

function planHandOver(battle: Battle, unit: Unit, next: Unit, rules: RuleSet): Plan | Refusal {
  if (!takesTurns(next)) return refuse({ code: "noSuchTarget" });
  if (!canBeChosen(next)) return refuse({ code: "turnSkipped", target: next.id });
  const waiting = turnOrderOf(battle).yetToAct(battle);
  const opensRound = waiting.length === 0;
  return {
    objection: opensRound || waiting.includes(next) ? undefined : { code: "alreadyActed", target: next.id },
    apply(draft) {
      endTurnOf(draft, unit);
      giveTurn(draft, rules, { unit: next, slot: 0, round: battle.round + (opensRound ? 1 : 0) });
    },
  };
}

function refuseUnlessFree(battle: Battle): Refusal | undefined {
  if (turnOrderOf(battle).nextChosenBy !== "taker") return refuse({ code: "turnsNotFree" });
  return isSeating(battle) ? refuse({ code: "stillSeating" }) : undefined;
}

const turnCommands = {
  endTurn: unitCommand(OWNER, { next: v.optional(targetField) }, (battle, unit, { next }, rules) => {
    const named = turnOrderOf(battle).nextChosenBy === "lastUnit" ? next : undefined;
    const successor = named === undefined ? undefined : findUnit(battle, named);
    if (named !== undefined && !successor) return invalid("unknownUnit", { id: named });
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    if (!unit.acting) return refuse({ code: "notItsTurn", unit: unit.id });
    return successor ? planHandOver(battle, unit, successor, rules) : { apply: (draft) => endTurnOf(draft, unit) };
  }),

  takeTurn: fighterCommand(OWNER, {}, (battle, unit, _fields, rules) => {
    const refusal = refuseUnlessFree(battle);
    if (refusal) return refusal;
    if (unit.acting) return refuse({ code: "turnTaken" });
    return {
      objection: actingUnits(battle).length > 0 ? { code: "turnTaken" } : undefined,
      apply: (draft) => jumpToTurn(draft, rules, { unit, slot: 0, round: battle.round }),
    };
  }),

  nextRound: battleCommand(GM_ONLY, {}, (battle, _fields, rules) => {
    return refuseUnlessFree(battle) ?? { apply: (draft) => pauseTurns(draft, rules, battle.round + 1) };
  }),

  /** Ends the turn of everyone who is still to act. After `clearTurn`, the order goes on from where it stopped. */
  endPhase: battleCommand(GM_ONLY, {}, (battle) => {
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    return {
      apply(draft) {
        const { paused, ...turn } = battle.turn;
        endTurns(draft, actingUnits(battle));
        if (paused) draft.set({ turn });
      },
    };
  }),

  setTurn: fighterCommand(GM_ONLY, { round: roundField, slot: slotField }, (battle, unit, fields, rules) => {
    const { round = battle.round } = fields;
    const slot = turnOrderOf(battle).followsRows ? (fields.slot ?? likelySlot(battle, unit, round)) : 0;
    if (slot > (unit.alsoActsAt?.length ?? 0)) return invalid("badField", { field: "command.slot" });
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    return { apply: (draft) => jumpToTurn(draft, rules, { unit, slot, round }) };
  }),

  /** Under any order, the battle then waits until the turn is given. */
  clearTurn: battleCommand(GM_ONLY, { round: roundField }, (battle, { round = battle.round }, rules) => {
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    return {
      apply(draft) {
        pauseTurns(draft, rules, round);
        if (actingUnits(battle).length > 0) draft.emit({ type: "turnCleared" });
      },
    };
  }),

  /** A host says which units it passes over while they are down. */
  setSkipped: battleCommand(GM_ONLY, { units: unitsField, skipped: v.boolean() }, (battle, { units, skipped }) => {
    const found = findUnits(battle, units);
    return found.ok ? { apply: (draft) => draft.updateEach(units, () => ({ skipped })) } : found;
  }),

  /** Copies a tracker's turn order. The units that it leaves out keep their places. */
  setOrder: battleCommand(GM_ONLY, { order: turnOrderSchema }, (battle, { order }) => {
    const entries = new Map(order.map((entry) => [entry.unit, entry]));
    const found = findUnits(battle, [...entries.keys()]);
    if (!found.ok) return found;
    return {
      apply(draft) {
        const queue = [...entries.values()].map((entry) => withTurnOrderEntry(draft.unit(entry.unit), entry));
        draft.set({ units: battle.units.map((unit) => (entries.has(unit.id) ? (queue.shift() ?? unit) : unit)) });
      },
    };
  }),
} satisfies CommandRules;

/** What the turn order adds to a rule set's offers. */
export function turnOffers(battle: Battle, unit: Unit): CommandIn<Pick<typeof turnCommands, "endTurn" | "takeTurn">>[] {
  if (isSeating(battle)) return [];
  if (!unit.acting) return turnOrderOf(battle).nextChosenBy === "taker" ? [{ type: "takeTurn", unit: unit.id }] : [];
  const successors = possibleSuccessors(battle).filter((next) => !next.hidden || next === unit);
  return successors.map(({ id }) => ({ type: "endTurn", unit: unit.id, next: id }));
}

export const commonCommands = { ...seatingCommands, ...turnCommands, ...rosterCommands };
