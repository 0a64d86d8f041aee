import { expect } from "vitest";
import { check, suggest, summarize } from "../../src/public-engine";

// What must hold of conditions, extras and riders after any command, on the lines and in Gridless alike.

const MOVES = ["move", "flee", "disengage", "setAloft"];
const DEEDS = ["attacked", "partingAttack", "didOther", "disengaged", "openedDoor", "shutDoor"];
const unitIn = ({ units }, id) => units.find((unit) => unit.id === id);

function expectRidersWithCarriers(battle) {
  const spotOf = ({ at, aloft, huddle, side }) => [at, !aloft, battle.rules === "lines" ? side : huddle];
  for (const rider of battle.units.filter(({ carrier }) => carrier)) {
    const carrier = unitIn(battle, rider.carrier);
    expect([carrier.status, ...spotOf(carrier)]).toEqual(["active", ...spotOf(rider)]);
  }
  expect(battle.units.filter(({ aloft, status, carrier }) => aloft && status !== "active" && !carrier)).toEqual([]);
}

function expectSoundSuggestions(battle) {
  for (const id of battle.round > 0 ? summarize(battle).awaiting : []) {
    const { incapacitated, immobile, carrier } = unitIn(battle, id);
    if (!incapacitated && !immobile && !carrier) continue;
    const command = suggest(battle, id);
    expect(check(battle, command).ok).toBe(true);
    expect(MOVES).not.toContain(command.type);
    if (incapacitated) expect(["endTurn", "resume"]).toContain(command.type);
  }
}

export function expectCharactersHeeded(before, command, { battle, events }) {
  expectRidersWithCarriers(battle);
  expectSoundSuggestions(battle);
  const verdict = check(before, command);
  const isExtra =
    [...MOVES, "attack", "other", "useDoor"].includes(command.type) && command.extra && before.options.extras;
  expect(verdict.extra).toBe(isExtra || undefined);
  const [was, is] = [before, battle].map((each) => unitIn(each, command.unit));
  if (isExtra) {
    expect(events.some(({ extra }) => extra)).toBe(true);
    expect({ ...is.budget, hazardsMet: undefined }).toEqual({ ...was.budget, hazardsMet: undefined });
  }
  const askedOf = battle.waiting ? summarize(battle).awaiting.filter((id) => id !== battle.waiting.unit) : [];
  expect(askedOf.filter((id) => unitIn(battle, id).incapacitated)).toEqual([]);
  if (command.override) return;
  expect(events.filter(({ type, unit }) => DEEDS.includes(type) && unitIn(before, unit).incapacitated)).toEqual([]);
  if (was?.immobile && command.aloft !== false) expect(MOVES).not.toContain(command.type);
}
