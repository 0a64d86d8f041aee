import { expect, test } from "vitest";
import { MAX_SYNC_STEPS, reconcile } from "../../src/authority/reconcile";
import { followHost } from "../../src/authority/saves";
import { ally, attack, enemy, linesBattle, move } from "../rules/lines/fight.mjs";
import { GM, keeperOf, player } from "./keeper.mjs";

const SEEN = { home: { x: 0, y: 0 }, listed: true, hidden: false, tokenHidden: false, defeated: false, spent: false };
const ASLEEP = { id: "sleep", name: "Asleep", icon: "sleep.svg", incapacitates: true };
const STUNNED = { id: "stun", name: "Stunned", incapacitates: true };
const BLESSED = { id: "bless", name: "Blessed" };
const ALICE = player("alice", "h");
const UNITS = [ally("h", "front"), ally("m", "front"), ally("far", "rear"), enemy("o", "front")];

/** A host whose rows keep what `show` has given them, and that reconciles after every change. */
function hosted(units = UNITS) {
  const table = keeperOf(linesBattle(units));
  const rows = new Map(
    table.battle.units.map(({ id, initiative }) => [id, { id, name: id, initiative, snapshot: SEEN }]),
  );
  const snapshots = new Map(units.map(({ id }) => [id, SEEN]));
  function sync(author) {
    const steps = [];
    const host = { rows: [...rows.values()], boardCommands: [], countsCasualties: true, authorOf: () => author };
    while (steps.length < MAX_SYNC_STEPS) {
      const { ledger } = table;
      const { step } = reconcile(ledger, { ...host, lastSeen: (id) => snapshots.get(id) });
      if (!step) return steps;
      steps.push(step);
      for (const [id, snapshot] of step.snapshots ?? []) snapshots.set(id, snapshot);
      Object.assign(table.records, followHost(ledger, { id: `sync ${ledger.head.logged}`, sender: GM }, step).changes);
    }
    throw new Error("The battle never came into step with the host.");
  }
  return {
    unit: (id) => table.battle.units.find((unit) => unit.id === id),
    show(id, fields, author) {
      Object.assign(rows.get(id), fields);
      return sync(author);
    },
    send(command) {
      expect(table.codeOf(command)).toBe("ok");
      sync();
    },
  };
}

const setAsleep = (incapacitated) => ({ type: "setCondition", units: ["h"], incapacitated });

test("what the GM sets by hand holds until a cause comes or goes", () => {
  const { unit, show, send } = hosted();
  const after = (conditions) => (show("h", { conditions }), !!unit("h").incapacitated);
  expect(after([ASLEEP])).toBe(true);
  send(setAsleep(false));
  expect([[ASLEEP, BLESSED], [ASLEEP, STUNNED], [STUNNED], []].map(after)).toEqual([false, true, true, false]);
  send(setAsleep(true));
  expect([[BLESSED], []].map(after)).toEqual([true, true]);
});

test("undo and redo leave a unit with the host's statuses, and never stop at one", () => {
  const { unit, show, send } = hosted();
  send(move("h", "rear"));
  show("h", { conditions: [ASLEEP] });
  send({ type: "undo" });
  expect(unit("h")).toMatchObject({ at: "front", incapacitated: true, conditions: [ASLEEP] });
  show("h", { conditions: [] });
  send({ type: "redo" });
  expect([unit("h").at, unit("h").incapacitated, unit("h").conditions]).toEqual(["rear", undefined, undefined]);
});

test("a player may put a status on, but taking off the one that hinders her is a request", () => {
  const { unit, show } = hosted();
  for (const conditions of [[ASLEEP, BLESSED], [ASLEEP]]) {
    const [{ author, request }] = show("h", { conditions }, ALICE);
    expect([author, request]).toEqual([ALICE, undefined]);
  }
  const [{ request }] = show("h", { conditions: [] }, ALICE);
  expect(request).toMatchObject({ author: ALICE, command: { type: "appeal", command: setAsleep(false) } });
  expect(unit("h").incapacitated).toBe(true);
});

test("a player may ask to end only her own unit's condition, and cannot end it herself", () => {
  const table = keeperOf(linesBattle(UNITS));
  const ask = (fields) => table.codeOf({ type: "appeal", command: { ...setAsleep(false), ...fields } }, ALICE);
  expect([{}, { units: ["o"] }, { units: ["h", "o"] }, { conditions: [] }].map(ask)).toEqual([
    "ok",
    "gmOnly",
    "gmOnly",
    "gmOnly",
  ]);
  expect(table.codeOf(setAsleep(false), ALICE)).toBe("gmOnly");
});

test("a status that ends as a player heals her fallen character is no request", () => {
  const { unit, show, send } = hosted();
  show("h", { snapshot: { ...SEEN, spent: true }, conditions: [ASLEEP] }, ALICE);
  show("h", { snapshot: SEEN }, ALICE);
  show("h", { conditions: [] }, ALICE);
  expect(unit("h").status).toBe("active");
  send(attack("h", "melee", "o"));
});

test("of more statuses than a unit stores, those that hinder it are kept", () => {
  const { unit, show } = hosted();
  const many = Array.from({ length: 99 }, (_, index) => ({
    id: `e${index}`,
    name: "n".repeat(999),
    icon: "i".repeat(999),
  }));
  show("h", { conditions: [...many, ASLEEP] });
  expect([unit("h").incapacitated, unit("h").conditions.length]).toEqual([true, 40]);
});

test("a host's rider mounts once it is beside its mount, and stays off when the GM sets it down", () => {
  const { unit, show, send } = hosted();
  show("far", { carrier: "m" });
  expect([unit("far").at, unit("far").carrier]).toEqual(["rear", undefined]);
  send({ type: "place", unit: "far", at: "front" });
  expect(unit("far").carrier).toBe("m");
  send({ type: "setCarrier", unit: "far", carrier: null });
  expect(unit("far").carrier).toBeUndefined();
  send({ type: "setCarrier", unit: "far", carrier: "h" });
  show("far", { carrier: null });
  expect(unit("far").carrier).toBe("h");
});

test("a host's rider is seated with its mount, and gets off when the host says so", () => {
  const { unit, show, send } = hosted([ally("h"), ally("m"), enemy("o", "front"), ally("a", "front")]);
  show("h", { carrier: "m" });
  send({ type: "seat", unit: "m", at: "rear" });
  expect(unit("h")).toMatchObject({ at: "rear", carrier: "m", acting: true });
  show("h", { carrier: undefined });
  expect(unit("h").carrier).toBeUndefined();
});

test("a host's rider joins its mount when seating the mount on another line begins the fight", () => {
  const { unit, show, send } = hosted([ally("m"), ally("h"), enemy("o", "front"), ally("a", "front")]);
  show("h", { carrier: "m" });
  send({ type: "seat", unit: "h", at: "rear" });
  send({ type: "seat", unit: "m", at: "front" });
  expect(unit("h")).toMatchObject({ at: "front", carrier: "m" });

  send(move("m", "rear"));
  show("a", { carrier: "m" });
  expect([unit("a").at, unit("a").carrier]).toEqual(["front", undefined]);
});
