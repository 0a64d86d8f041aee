import type { Changes } from "../../authority/records";
import { findUnit, isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Command } from "../../engine/command";
import { commandsOf } from "../../engine/referee";
import { rulesOf } from "../../rules";
import { extensionsFor } from "../extensions";
import type { Fight } from "../fights";
import { namesOf } from "./names";
import {
  firstNotes,
  hidingOf,
  isHidden,
  isSpent,
  noteChange,
  noteOf,
  recruitOf,
  rowsOf,
  type Note,
  type Row,
} from "./roll-call";
import type { Position } from "./tracker";

/** One save's worth of bringing the battle in step with Foundry. */
export interface Step {
  readonly commands: readonly Command[];
  readonly undoable?: boolean;
  readonly notes?: Changes;
  /** Where the tracker is to stand afterwards, if not simply on the acting unit. */
  readonly position?: (after: Battle) => Position;
}

export interface Member extends Row {
  readonly unit: Unit;
  readonly note: Note;
}

export function membersOf({ combat, scene, battle, ledger }: Fight): Member[] {
  return [...rowsOf(combat, scene).values()].flatMap((row) => {
    const [unit, note] = [findUnit(battle, row.id), noteOf(ledger.records, row.id)];
    return unit && note ? [{ ...row, unit, note }] : [];
  });
}

const mergeNotes = (notes: readonly Changes[]): Changes => Object.assign({}, ...notes);
const stepOf = (commands: readonly Command[]): Step | undefined => (commands.length > 0 ? { commands } : undefined);

export function admitArrivals(fight: Fight): Step | undefined {
  const { combat, scene, battle, ledger } = fight;
  const rows = [...rowsOf(combat, scene).values()];
  const unnoted = rows.filter(({ id }) => !findUnit(battle, id) || (noteOf(ledger.records, id)?.left ?? true));
  const arrivals = unnoted.filter(({ id }) => (findUnit(battle, id)?.status ?? "gone") === "gone");
  if (unnoted.length === 0) return undefined;
  const names = namesOf(rows, battle);
  const units = arrivals.map((row) => recruitOf(fight, row, names.get(row.id), battle));
  return {
    commands: units.length > 0 ? [{ type: "join", units, returning: true }] : [],
    notes: firstNotes(ledger.records, unnoted),
  };
}

/** A unit that a macro added has no note, and needs no combatant. */
export function dropDeparted({ combat, scene, battle, ledger }: Fight): Step | undefined {
  const rows = rowsOf(combat, scene);
  const departed = battle.units.flatMap((unit) => {
    const note = rows.has(unit.id) ? null : noteOf(ledger.records, unit.id);
    return note && (isPresent(unit) || !note.left) ? [{ unit, note }] : [];
  });
  if (departed.length === 0) return undefined;
  return {
    commands: departed.filter(({ unit }) => isPresent(unit)).map(({ unit }) => ({ type: "remove", unit: unit.id })),
    notes: mergeNotes(departed.map(({ unit, note }) => noteChange(unit.id, { ...note, left: true }))),
  };
}

export function followOrderAndNames({ combat, scene, battle }: Fight): Step | undefined {
  const rows = rowsOf(combat, scene);
  const tracked = battle.units.filter(({ id }) => rows.has(id));
  const listed = [...rows.values()].filter(({ id }) => findUnit(battle, id));
  const order = listed.map(({ id, combatant }) => ({ unit: id, initiative: combatant.initiative ?? null }));
  const inOrder = order.every(
    ({ unit, initiative }, index) => tracked[index]?.id === unit && tracked[index].initiative === initiative,
  );
  const renamed = [...namesOf(listed, battle)].filter(([id, name]) => findUnit(battle, id)?.name !== name);
  return stepOf([
    ...(inOrder ? [] : [{ type: "setOrder", order }]),
    ...renamed.map(([unit, name]) => ({ type: "rename", unit, name })),
  ]);
}

function bothWays(type: string, field: string, changes: readonly { id: string; to: boolean }[]): Command[] {
  return [false, true].flatMap((to) => {
    const units = changes.filter((change) => change.to === to).map(({ id }) => id);
    return units.length > 0 ? [{ type, units, [field]: to }] : [];
  });
}

/** Hiding either the token or its combatant hides a unit. Showing the token is enough to reveal it. */
export function followHiding(fight: Fight): Step | undefined {
  const changed = membersOf(fight).flatMap((member) => {
    const { id, unit, note, token } = member;
    if (note.hidden === isHidden(member) && note.tokenHidden === token.hidden) return [];
    const to = note.tokenHidden ? token.hidden : isHidden(member);
    return [{ id, unit, to, note: { ...note, ...hidingOf(member) } }];
  });
  if (changed.length === 0) return undefined;
  const news = changed.filter(({ unit, to }) => unit.hidden !== to);
  const notes = mergeNotes(changed.map(({ id, note }) => noteChange(id, note)));
  return { commands: bothWays("setHidden", "hidden", news), undoable: true, notes };
}

/** All who fell or rose since the last look go into one command, so that a side slips once (C5). */
export function followCasualties(fight: Fight): Step | undefined {
  const changed = membersOf(fight).flatMap((member) => {
    const { id, note, unit } = member;
    const [defeated, spent] = [member.combatant.isDefeated, isSpent(fight, member)];
    if (defeated === note.defeated && spent === note.spent) return [];
    return [{ id, unit, to: defeated === note.defeated ? spent : defeated, note: { ...note, defeated, spent } }];
  });
  if (changed.length === 0) return undefined;
  const news = changed.filter(({ unit, to }) => unit.status === (to ? "active" : "down"));
  const commands = commandsOf(rulesOf(fight.battle)).has("setDown")
    ? bothWays("setDown", "down", news)
    : news.filter(({ to }) => to).map(({ id }) => ({ type: "remove", unit: id }));
  return { commands, undoable: true, notes: mergeNotes(changed.map(({ id, note }) => noteChange(id, note))) };
}

export function followScene(fight: Fight): Step | undefined {
  return stepOf(extensionsFor(fight.battle.rules).flatMap((extension) => extension.upkeep?.(fight) ?? []));
}
