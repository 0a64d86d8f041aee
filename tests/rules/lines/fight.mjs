import { expect } from "vitest";
import { check, createBattle, execute, summarize } from "../../../src/public-engine";

export const ally = (id, at, more) => ({ id, side: "allies", at, ...more });
export const enemy = (id, at, more) => ({ id, side: "enemies", at, ...more });

/** Initiative falls in the order listed, unless a unit gives its own. */
export function linesBattle(units, options) {
  const ranked = units.map((unit, index) => ({ initiative: 50 - index, ...unit }));
  const created = createBattle({ rules: "lines", options, units: ranked });
  expect(created.error).toBeUndefined();
  return created.battle;
}

/** Each battle goes through JSON, as a stored one does. */
export function play(battle, ...commands) {
  return commands.reduce((before, command) => {
    const outcome = execute(before, command);
    expect(outcome.error, JSON.stringify(command)).toBeUndefined();
    return JSON.parse(JSON.stringify(outcome.battle));
  }, battle);
}

export const codeOf = (battle, command) => check(battle, command).error?.code ?? "ok";
export const awaited = (battle) => summarize(battle).awaiting;
export const places = (battle) => Object.fromEntries(battle.units.map(({ id, at }) => [id, at]));

export const seat = (unit, at) => ({ type: "seat", unit, at });
export const move = (unit, to) => ({ type: "move", unit, to });
export const attack = (unit, kind, target, more) => ({ type: "attack", unit, kind, targets: [target].flat(), ...more });
export const end = (unit) => ({ type: "endTurn", unit });
export const setDown = (units, down = true) => ({ type: "setDown", units, down });
export const join = (...units) => ({ type: "join", units });
