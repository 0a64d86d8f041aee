import { expect } from "vitest";
import { check } from "../../src/public-engine";

// What must hold of terrain and height after any command, on the lines and in Gridless alike.

const unitIn = ({ units }, id) => units.find((unit) => unit.id === id);
const groundUnder = ({ terrain = [] }, unit) =>
  terrain.find(({ at, side = unit.side }) => at === unit.at && side === unit.side);

function expectAttackAllowed(battle, command) {
  const attacker = unitIn(battle, command.unit);
  const isBlow = ["melee", "touch"].includes(command.kind);
  for (const target of (command.targets ?? []).map((id) => unitIn(battle, id))) {
    const ground = groundUnder(battle, target);
    const around = isBlow || ground === groundUnder(battle, attacker) ? undefined : ground;
    expect(isBlow && !attacker.aloft !== !target.aloft).toBe(false);
    expect(around?.dark).toBeUndefined();
    expect(check(battle, command).cover).toEqual(around?.cover && [target.id]);
  }
}

export function expectTerrainHeeded(before, command, { battle, events }) {
  if (command.type === "attack" && !command.override) expectAttackAllowed(before, command);
  const hazards = events.filter(({ type }) => type === "hazard");
  for (const { unit, at, text } of hazards) {
    const victim = unitIn(battle, unit);
    expect([Boolean(victim.aloft), groundUnder(battle, { ...victim, at }).hazard]).toEqual([false, text]);
  }
  // A move that was not held up meets just what its verdict foretold.
  if (
    events.some(
      ({ type, unit }) => ["moved", "closedWith"].includes(type) && command.type === "move" && unit === command.unit,
    )
  )
    expect(hazards.filter(({ unit }) => unit === command.unit).map(({ at }) => at)).toEqual(
      check(before, command).hazards ?? [],
    );
}
