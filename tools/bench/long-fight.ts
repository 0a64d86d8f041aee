import { accept } from "../../src/authority/accept";
import { firstRecords, openLedger, type Ledger } from "../../src/authority/ledger";
import { logKey } from "../../src/authority/log";
import { textAt, type Changes } from "../../src/authority/records";
import { isActive, type Battle } from "../../src/engine/battle";
import { awaitedUnits } from "../../src/engine/turns";
import { rulesOf, suggestion } from "../../src/rules";
import { seededDie } from "../../src/rules/odds";
import { sound } from "./battles";
import { GAMEMASTER } from "./view-model";

/** Enough to fill the undo steps. */
const PLAYED = 100;

function playedOn(ledger: Ledger, d20: () => number): [Ledger, Changes] {
  const { battle, head, records } = ledger;
  const [id = ""] = awaitedUnits(battle, rulesOf(battle));
  const command = suggestion(battle, id, { stance: "advance", kinds: ["melee", "ranged"] })?.command;
  // A small fight would be over too soon, so once a fifth have fallen, every attack misses.
  const isThinned = battle.units.filter((unit) => !isActive(unit)).length > battle.units.length / 5;
  const die = isThinned ? () => 1 : d20;
  const submission = { id: String(head.logged).padStart(16, "0"), sender: GAMEMASTER, command };
  const accepted = sound(accept(ledger, submission, "block"));
  const { changes, battle: after } = sound(accepted.complete(Array.from({ length: accepted.dice }, die)));
  return [{ records: Object.assign(records, changes), battle: after, head: JSON.parse(changes.head ?? "") }, changes];
}

/** The changes that each further command of a fight saves, as `suggest` plays it. */
export function* savesOf(records: Changes): Generator<Changes, never> {
  const d20 = seededDie(1);
  for (let { ledger } = sound(openLedger({ ...records })), changes; ;) {
    [ledger, changes] = playedOn(ledger, d20);
    yield changes;
  }
}

/**
 * The records of a fight with this many log entries. Its last commands are played. The entries before them are copies of
 * theirs, each batch about other units, since playing them all would take minutes in a large battle.
 */
export function longFight(battle: Battle, entries: number): Changes {
  const copied = entries - PLAYED;
  const records = firstRecords(battle);
  const { ledger } = sound(openLedger(records));
  records.head = JSON.stringify({ ...ledger.head, logged: copied });
  const saves = savesOf(records);
  for (let count = 0; count < PLAYED; count++) Object.assign(records, saves.next().value);
  for (let number = 0; number < copied; number++) {
    const shift = 5 * Math.floor(number / PLAYED);
    const text = textAt(records, logKey(ledger, copied + (number % PLAYED))).replace(/(?<=unit)\d{12}/g, (index) =>
      String((Number(index) + shift) % battle.units.length).padStart(12, "0"),
    );
    const id = String(number).padStart(16, "0");
    records[logKey(ledger, number)] = JSON.stringify({ ...JSON.parse(text), id, number, partOf: undefined });
  }
  return records;
}
