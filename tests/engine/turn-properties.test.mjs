import { describe, expect, test } from "vitest";
import { turnOrderOf } from "../../src/engine/turn-orders";
import { choices, createBattle, summarize } from "../../src/public-engine";
import { SETUPS } from "../authority/battles.mjs";
import { keeperOf } from "../authority/keeper.mjs";
import { seededRandom } from "../support/virtual-clock.mjs";

const SEEDS = Number(process.env.TURN_SEEDS ?? 3);
const STEPS = 70;

const isPresent = ({ status }) => status !== "gone";
const legalFor = (battle, id) => choices(battle, id).flatMap(({ command, verdict }) => (verdict.ok ? [command] : []));
const allowances = ({ units }) =>
  units.map(({ id, budget, moves, attacks, marks, status, owes }) => ({
    id,
    budget,
    moves,
    attacks,
    marks,
    status,
    owes,
  }));

/** Plays through stored records, and keeps its own count of each unit's turns in the round, by name. */
class Table {
  rounds = 0;
  turns = new Map();

  constructor(rules, turnOrder, seed) {
    this.random = seededRandom(seed);
    const { units: squad, ...setup } = SETUPS[rules];
    const { needsInitiative, followsRows, sharesTurns } = turnOrderOf({ options: { turnOrder } });
    const units = squad.map((unit) => ({
      ...unit,
      initiative: needsInitiative ? this.pick([1, 2, 3]) : undefined,
      alsoActsAt: this.pick([[], [], [2], [4, 1]]),
    }));
    // A newcomer that changed the order of sides would change what going back means.
    Object.assign(this, { turnOrder, recruit: { ...units[0], initiative: sharesTurns ? 0 : 2 } });
    this.due = new Map(units.map(({ id, alsoActsAt }) => [id, 1 + (followsRows ? alsoActsAt.length : 0)]));
    this.battle = createBattle({ ...setup, options: { turnOrder }, units }).battle;
    this.kept = keeperOf(this.battle);
    this.count(this.battle.units.filter(({ acting }) => acting));
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  send(command) {
    const save = this.kept.send(command);
    expect(save.error, JSON.stringify(command)).toBeUndefined();
    this.battle = save.battle;
    return save.entry.events;
  }

  count(units, before = []) {
    for (const { name, status, budget, moves } of units) {
      this.turns.set(name, (this.turns.get(name) ?? 0) + 1);
      const owed = before.find((unit) => unit.name === name)?.budget?.owed ?? 0;
      if (status === "active") expect(budget?.actions ?? moves, `${name} starts afresh`).toBe(1 - owed);
    }
  }

  closeRound() {
    for (const { name } of this.turnOrder === "free" ? [] : this.battle.units.filter(isPresent))
      if (this.due.has(name)) expect(this.turns.get(name), `turns of ${name}`).toBe(this.due.get(name));
    this.turns.clear();
    this.rounds++;
  }

  play(command) {
    const before = this.battle.units;
    for (const { type, unit, side } of this.send(command)) {
      const present = this.battle.units.filter(isPresent);
      if (type === "roundStarted") this.closeRound();
      if (type === "turnStarted")
        this.count(
          present.filter(({ id }) => id === unit),
          before,
        );
      if (type === "phaseStarted")
        this.count(
          present.filter((each) => each.side === side),
          before,
        );
    }
  }

  /** Opens the next round with somebody's turn, and goes back. */
  slipUp(unit) {
    const { round, turn, units } = this.battle;
    const holder = units.find(({ acting }) => acting);
    if (this.turnOrder === "free" ? holder : !holder) return;
    // Giving a side its phase again would start the turn of a newcomer.
    if (this.turnOrder === "sides" && units.some(({ lastTurn, side }) => lastTurn < round && side === holder.side))
      return;
    const before = allowances(this.battle);
    this.send({ type: "setTurn", unit, round: round + 1 });
    this.send(
      holder ? { type: "setTurn", unit: holder.id, slot: turn.slot ?? 0, round } : { type: "clearTurn", round },
    );
    expect(allowances(this.battle)).toEqual(before);
  }

  swapToken(unit, id) {
    this.send({ type: "setId", unit, id });
    const references = JSON.stringify(this.battle, (key, value) =>
      key === "formerIds" || key === "name" ? undefined : value,
    );
    expect(references).not.toContain(JSON.stringify(unit));
  }

  step(number) {
    const { battle } = this;
    const { awaiting } = summarize(battle);
    const { id: unit } = this.pick(battle.units.filter(isPresent));
    const isAnswering = !!(battle.waiting ?? battle.march);
    const chance = this.random();
    if (chance < 0.05) return this.swapToken(unit, `token ${number}`);
    if (chance < 0.06) return this.play({ type: "remove", unit });
    if (chance < 0.08) return this.play({ type: "join", units: [{ ...this.recruit, id: `new ${number}` }] });
    if (chance < 0.18 && !isAnswering) return this.slipUp(unit);
    if (chance < 0.22 && !isAnswering)
      return [{ type: "clearTurn" }, { type: "endPhase" }].forEach((each) => this.play(each));
    if (chance < 0.3 && this.turnOrder === "free") return this.play({ type: "nextRound" });

    expect(awaiting.length > 0 || this.turnOrder === "free", "somebody is awaited").toBe(true);
    const legal = legalFor(battle, this.pick(awaiting) ?? unit);
    const onward = legal.filter(({ type }) => type === "endTurn" || type === "takeTurn");
    expect((isAnswering ? legal : onward).length, "the fight can go on").toBeGreaterThan(0);
    this.play(this.pick(onward.length > 0 && this.random() < 0.55 ? onward : legal));
  }
}

describe.each(Object.keys(SETUPS))("under %s", (rules) => {
  test.each(["initiative", "sides", "popcorn", "free"])(
    "random play by %s never stalls or loses a turn",
    (turnOrder) => {
      let rounds = 0;
      for (let seed = 1; seed <= SEEDS; seed++) {
        const table = new Table(rules, turnOrder, seed);
        for (let step = 0; step < STEPS && table.battle.units.some(isPresent); step++) table.step(step);
        expect(table.kept.battle).toEqual(table.battle);
        rounds += table.rounds;
      }
      expect(rounds).toBeGreaterThanOrEqual(SEEDS);
    },
  );
});
