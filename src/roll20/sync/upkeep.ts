import type { Changes } from "../../authority/records";
import { findUnit, isActive, isPresent } from "../../engine/battle";
import type { Command } from "../../engine/command";
import { commandsOf } from "../../engine/referee";
import type { Problem } from "../../engine/result";
import { check, rulesOf } from "../../rules";
import type { Fight } from "../fight";
import { write } from "../store";
import {
  amountIn,
  firstNote,
  isHidden,
  isMarked,
  membersOf,
  nameOfToken,
  noteChanges,
  noteOf,
  recruitOf,
  setMarked,
  tokenOn,
} from "./tokens";
import { commandsForStep, listingsOn, rankOf } from "./tracker";

// Another script's changes fire no events, so each of these looks at how things stand and not at what happened.

/** One save's worth of bringing the battle in step with Roll20. */
export interface Step {
  readonly commands: readonly Command[];
  readonly undoable?: boolean;
  readonly notes?: Changes;
  /** Tokens that could not be followed, by name. */
  readonly troubles?: readonly (readonly [string, Problem])[];
}

/** Keeps `state` small, and a click quick. */
export const MOST_UNITS = 300;

/** Whether the game system keeps HP, and the battle only hears who is down. */
export const followsBar = ({ battle }: Fight): boolean => commandsOf(rulesOf(battle)).has("setDown");

export function admitArrivals(fight: Fight): Step {
  const { battle } = fight;
  const join = (units: readonly object[]): Command => ({ type: "join", units, returning: true });
  const troubles: [string, Problem][] = [];
  let room = MOST_UNITS - battle.units.length;
  const arrivals = [...listingsOn(fight).values()].flatMap(({ token, initiative }) => {
    const [unit, note] = [findUnit(battle, token.id), noteOf(fight, token.id)];
    if (unit && (isPresent(unit) || note?.listed)) return [];
    const recruit = recruitOf(fight, token, initiative, battle);
    const verdict = check(battle, join([recruit]));
    if (verdict.ok && (unit || room-- > 0)) return [{ token, recruit, home: note?.home }];
    const tooMany = { code: "invalid", cause: "tooManyUnits", limit: MOST_UNITS };
    troubles.push([nameOfToken(token), verdict.ok ? tooMany : verdict.error]);
    return [];
  });
  return {
    commands: arrivals.length > 0 ? [join(arrivals.map(({ recruit }) => recruit))] : [],
    notes: noteChanges(arrivals.map(({ token, home }) => [token.id, { ...firstNote(token), ...(home && { home }) }])),
    troubles,
  };
}

export function dropDeleted(fight: Fight): Step {
  const deleted = fight.battle.units.filter((unit) => isPresent(unit) && !tokenOn(fight, unit.id));
  return { commands: deleted.map(({ id }) => ({ type: "remove", unit: id })) };
}

/** Taking a row out of the tracker takes its unit out of the fight. Clearing the whole tracker does not. */
export function followListings(fight: Fight): Step {
  const listings = listingsOn(fight);
  const changed = membersOf(fight).filter(({ id, unit, note }) =>
    note.listed ? !listings.has(id) : listings.has(id) && isPresent(unit),
  );
  const struck = listings.size > 0 ? changed.filter(({ unit, note }) => note.listed && isPresent(unit)) : [];
  return {
    commands: struck.map(({ id }) => ({ type: "remove", unit: id })),
    undoable: true,
    notes: noteChanges(changed.map(({ id, note }) => [id, { ...note, listed: !note.listed }])),
  };
}

export function followOrderAndNames(fight: Fight): Step {
  const listings = listingsOn(fight);
  const { units } = fight.battle;
  const order = units.map(({ id, initiative }) => ({
    unit: id,
    initiative: (listings.get(id) ?? { initiative }).initiative,
  }));
  const isSame = order.every(({ initiative }, index) => initiative === units[index]?.initiative);
  order.sort((a, b) => rankOf(b.initiative) - rankOf(a.initiative));
  const renamed = membersOf(fight).filter(({ unit, token }) => unit.name !== nameOfToken(token));
  return {
    commands: [
      ...(isSame ? [] : [{ type: "setOrder", order }]),
      ...renamed.map(({ id, token }) => ({ type: "rename", unit: id, name: nameOfToken(token) })),
    ],
  };
}

export const followTracker = (fight: Fight): Step => ({ commands: commandsForStep(fight), undoable: true });

function bothWays(type: string, field: string, changes: readonly { id: string; to: boolean }[]): Command[] {
  return [false, true].flatMap((to) => {
    const units = changes.filter((change) => change.to === to).map(({ id }) => id);
    return units.length > 0 ? [{ type, units, [field]: to }] : [];
  });
}

export function followHiding(fight: Fight): Step {
  const changed = membersOf(fight).filter(({ note, token }) => note.hidden !== isHidden(token));
  const news = changed.filter(({ unit, note }) => unit.hidden === note.hidden);
  return {
    commands: bothWays(
      "setHidden",
      "hidden",
      news.map(({ id, note }) => ({ id, to: !note.hidden })),
    ),
    undoable: true,
    notes: noteChanges(changed.map(({ id, note }) => [id, { ...note, hidden: !note.hidden }])),
  };
}

/** All who fell or rose since the last look go into one command, so that a side slips once (C5). */
export function followCasualties(fight: Fight): Step {
  const changed = membersOf(fight).flatMap(({ id, unit, token, note }) => {
    const [marked, spent] = [isMarked(token), followsBar(fight) && amountIn(token, fight.bar) <= 0];
    if (marked === note.marked && spent === note.spent) return [];
    return [{ id, unit, to: marked === note.marked ? spent : marked || spent, note: { ...note, marked, spent } }];
  });
  const news = changed.filter(({ unit, to }) => unit.status === (to ? "active" : "down"));
  return {
    commands: followsBar(fight)
      ? bothWays("setDown", "down", news)
      : news.filter(({ to }) => to).map(({ id }) => ({ type: "remove", unit: id })),
    undoable: true,
    notes: noteChanges(changed.map(({ id, note }) => [id, note])),
  };
}

/** Shows on the tokens who is hidden or down, as after an undo. A change that the battle has yet to follow is left alone. */
export function mirrorStatus(fight: Fight): void {
  const notes = membersOf(fight).flatMap(({ id, unit, token, note }) => {
    const hasFallen = unit.status === "down" || (!isPresent(unit) && !followsBar(fight));
    const wanted = !isActive(unit) && (note.marked || (hasFallen && !note.spent));
    const marked = note.marked === isMarked(token) ? wanted : note.marked;
    const hidden = note.hidden === isHidden(token) ? unit.hidden : note.hidden;
    if (marked !== note.marked) setMarked(token, marked);
    if (hidden !== note.hidden) token.set({ layer: hidden ? "gmlayer" : "objects" });
    return marked === note.marked && hidden === note.hidden ? [] : [[id, { ...note, marked, hidden }] as const];
  });
  write("battle", noteChanges(notes));
}
