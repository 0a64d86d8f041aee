import { expect, test } from "vitest";
import { check, choices, createBattle, execute, summarize } from "../../../src/public-engine";

// A script is a name, a setup and steps. Each step takes `{battle, events}`, and may return the next.

export const blue = (id, type, at, more) => ({ id, side: "blue", type, at, ...more });
export const red = (id, type, at, more) => blue(id, type, at, { side: "red", ...more });
export const field = (units, more) => ({
  rules: "ground",
  board: { width: 20, height: 20 },
  units: units.map((unit, index) => ({ initiative: -index, ...unit })),
  ...more,
});

export const order = (type, unit, more) => ({ type, unit, ...more });
export const go = (unit, to, more) => order("move", unit, { to, ...more });
export const walk = (unit, ...path) => order("move", unit, { path });
export const fire = (unit, ...targets) => order("attack", unit, { targets });
export const board = (unit, target) => ({ ...fire(unit, target), boarding: true });
export const shell = (unit, square) => order("attack", unit, { square });
export const embark = (unit, carrier) => order("embark", unit, { carrier });
export const react = (unit, take) => order("react", unit, { take });
export const special = (unit, effect, more) => order("special", unit, { dc: 10, effect, ...more });
export const forced = (command) => ({ ...command, override: true });

export const play =
  (command, ...faces) =>
  ({ battle }) => {
    expect(check(battle, command), JSON.stringify(command)).toMatchObject({ ok: true, dice: faces.length });
    return execute(battle, command, faces);
  };

export const yes =
  (command, details = {}) =>
  ({ battle }) =>
    void expect(check(battle, command), JSON.stringify(command)).toMatchObject({ ok: true, ...details });

/** `reason` is a refusal's code, or the cause of a malformed command. */
export const no =
  (command, reason) =>
  ({ battle }) => {
    const verdict = check(battle, command);
    expect(verdict.error?.cause ?? verdict.error?.code, JSON.stringify(command)).toBe(reason);
    expect(execute(battle, command, [20, 20])).toEqual(verdict);
  };

export const see =
  (expected) =>
  ({ battle }) =>
    void expect(summarize(battle)).toMatchObject(expected);

export const has = (id, expected) => see({ units: { [id]: expected } });
export const awaits = (...awaiting) => see({ awaiting });
export const end = (...ids) => ids.map((id) => play(order("endTurn", id)));

export const told =
  (...expected) =>
  ({ events }) =>
    void expect(events).toMatchObject(expected.map((event) => (typeof event === "string" ? { type: event } : event)));

export const offered =
  (id, look) =>
  ({ battle }) =>
    void look(choices(battle, id));

export function scripts(table) {
  test.each(table)("%s", (_name, setup, ...steps) => {
    let state = createBattle(setup);
    expect(state).toMatchObject({ ok: true });
    for (const step of steps.flat(2)) {
      state = step({ ...state, battle: JSON.parse(JSON.stringify(state.battle)) }) ?? state;
    }
  });
}
