import { describe, expect, it } from "vitest";
import { accept } from "../../src/authority/accept";
import { createBattle } from "../../src/public-engine";
import { GM, keeperOf } from "./keeper.mjs";

const BOARD = { method: "zones", zones: [{ id: "hall" }, { id: "yard" }], links: [{ between: ["hall", "yard"] }] };

/** The hero has turned tail, and the ogre is asked for its parting attack. */
function turningTail() {
  const units = [
    { id: "hero", side: "allies", initiative: 9, at: "hall" },
    { id: "ogre", side: "enemies", initiative: 5, at: "hall" },
  ];
  const kept = keeperOf(createBattle({ rules: "gridless", board: BOARD, options: { actions: 3 }, units }).battle);
  for (const aim of [{ closeTo: "ogre" }, { to: "yard" }])
    expect(kept.codeOf({ type: "move", unit: "hero", ...aim })).toBe("ok");
  return kept;
}

function charge({ ledger }, command) {
  const accepted = accept(ledger, { id: "roll", sender: GM, command, roll: { hasCard: true } }, "block");
  return accepted.ok ? accepted.complete([]) : accepted;
}

describe("a roll that another step has overtaken", () => {
  const parting = { type: "react", unit: "ogre", take: true, kind: "melee", item: "Club" };

  it("is charged while a move waits, which then goes on waiting", () => {
    const kept = turningTail();
    const attack = { type: "attack", unit: "hero", kind: "melee", targets: ["ogre"] };
    expect(kept.codeOf({ ...attack, override: true })).toBe("answerAwaited");
    const { battle, entry } = charge(kept, attack);
    expect([entry.waived.problem.code, battle.waiting]).toEqual(["answerAwaited", kept.battle.waiting]);
    expect(battle.units[0].budget.actions).toBe(kept.battle.units[0].budget.actions - 1);
  });

  it("is a reaction, if it was for a parting attack that is no longer offered", () => {
    const kept = turningTail();
    kept.send({ type: "waiveAttacks" });
    expect(charge(kept, parting).entry.events).toMatchObject([{ type: "attacked", item: "Club", reaction: true }]);
  });

  it("is a reaction too, if another roll has taken that parting attack", () => {
    const kept = turningTail();
    kept.send(parting);
    expect(charge(kept, parting).entry.events).toMatchObject([{ type: "attacked", reaction: true }]);
  });

  it("costs nothing more, if the plain button has taken that parting attack", () => {
    const kept = turningTail();
    kept.send({ type: "react", unit: "ogre", take: true });
    expect(charge(kept, parting).error.code).toBe("noPartingAttack");
  });
});
