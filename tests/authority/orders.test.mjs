import { describe, expect, it } from "vitest";
import { readAppeals } from "../../src/authority/appeals";
import { readLog, wasApplied } from "../../src/authority/log";
import { ally, attack, end, enemy, linesBattle, move } from "../rules/lines/fight.mjs";
import { GM, keeperOf, player } from "./keeper.mjs";

const [ANN, BEN] = [player("ann", "archer"), player("ben", "knight")];
const UNITS = [
  ally("archer", "rear"),
  ally("knight", "front"),
  enemy("orc", "front"),
  enemy("spy", "front", { hidden: true }),
];
const table = (limits) => keeperOf(linesBattle(UNITS), limits);
const MELEE = attack("archer", "melee", "orc");
const appeal = (command) => ({ type: "appeal", command });
const answer = ({ id }, allow) => ({ type: "answerAppeal", appeal: id, allow });

describe("who may send what", () => {
  it.each([
    ["the owner, a legal move", ANN, move("archer", "far"), "ok", "ok"],
    ["the GM, for anyone", GM, move("archer", "far"), "ok", "ok"],
    ["the owner, against a rule", ANN, MELEE, "meleeNeedsFront", "ok"],
    ["the owner, out of turn", BEN, move("knight", "rear"), "notItsTurn", "ok"],
    ["the owner, what cannot be done at all", ANN, move("archer", "rear"), "alreadyThere", "alreadyThere"],
    ["the owner, at a hidden unit", ANN, attack("archer", "ranged", "spy"), "noSuchTarget", "noSuchTarget"],
    ["the owner, with an override", ANN, { ...MELEE, override: true }, "gmOnly", "gmOnly"],
    ["the GM, with an override", GM, { ...MELEE, override: true }, "ok", "ok"],
    ["the GM, with a malformed override", GM, { ...MELEE, override: "yes" }, "invalid", "invalid"],
    ["another player", BEN, move("archer", "far"), "notYours", "notYours"],
    ["a player, a GM's command", ANN, { type: "place", unit: "archer", at: "far" }, "gmOnly", "gmOnly"],
    ["a player, undo", ANN, { type: "undo" }, "gmOnly", "gmOnly"],
    ["a player, redo", ANN, { type: "redo" }, "gmOnly", "gmOnly"],
    ["the owner, an unknown command", ANN, { type: "constructor", unit: "archer" }, "invalid", "invalid"],
    ["the owner, a malformed one", ANN, move("archer", 3), "invalid", "invalid"],
  ])("%s", (_name, sender, command, blocked, lenient) => {
    for (const [enforcement, code] of Object.entries({ block: blocked, warn: lenient, off: lenient })) {
      const kept = table();
      const before = { ...kept.records };
      expect(kept.codeOf(command, sender, enforcement), enforcement).toBe(code);
      if (code !== "ok") expect(kept.records).toEqual(before);
    }
  });

  it.each([
    [GM, { ...MELEE, override: true }, "block", { how: "override", problem: { code: "meleeNeedsFront" } }],
    [ANN, MELEE, "warn", { how: "warn", problem: { code: "meleeNeedsFront" } }],
    [ANN, MELEE, "off", { how: "off", problem: { code: "meleeNeedsFront" } }],
    [GM, { ...move("archer", "far"), override: true }, "block", undefined],
  ])("logs a rule that was set aside, and no other (%#)", (sender, command, enforcement, waived) => {
    const kept = table();
    kept.send(command, sender, enforcement);
    expect(readLog(kept.ledger).map((entry) => [entry.by, entry.waived])).toEqual([[sender.id, waived]]);
  });
});

describe("an appeal", () => {
  it("changes the battle only when the GM allows it, once, as a logged override", () => {
    const kept = table();
    const before = kept.battle;
    kept.send(appeal(MELEE), ANN);
    const [asked] = readAppeals(kept.ledger);
    expect([kept.codeOf(answer(asked, true), ANN), kept.codeOf(answer(asked, false), BEN)]).toEqual([
      "gmOnly",
      "gmOnly",
    ]);
    expect(kept.battle).toEqual(before);

    expect(kept.send(answer(asked, true)).entry).toMatchObject({ by: "gm", waived: { how: "override" } });
    expect([kept.battle.units[0].budget.actions, kept.codeOf(answer(asked, true))]).toEqual([0, "appealGone"]);
    kept.send({ type: "undo" });
    expect([kept.battle, readAppeals(kept.ledger)]).toEqual([before, []]);
  });

  it("replaces its player's last, so the GM cannot allow one in place of the other", () => {
    const kept = table();
    kept.send(appeal(move("knight", "rear")), BEN);
    kept.send(appeal(MELEE), ANN);
    const [bens, first] = readAppeals(kept.ledger);
    kept.send(appeal({ type: "flee", unit: "archer" }), ANN);
    expect(kept.codeOf(answer(first, true))).toBe("appealGone");
    expect(kept.send(answer(bens, false)).entry.events).toEqual([{ type: "appealDeclined", unit: "knight" }]);
    expect(readAppeals(kept.ledger).map(({ command }) => command.type)).toEqual(["flee"]);
  });

  it.each([
    [end("knight"), "notYours"],
    [{ type: "remove", unit: "orc" }, "gmOnly"],
    [attack("archer", "ranged", "spy"), "noSuchTarget"],
    [move("archer", "rear"), "alreadyThere"],
    [{ type: "undo" }, "invalid"],
    [appeal(MELEE), "invalid"],
    [{ ...MELEE, padding: "x".repeat(3000) }, "messageTooLarge"],
    [null, "invalid"],
  ])("is refused for what the player may not ask or the GM could not allow (%#)", (command, code) => {
    expect(table().codeOf(appeal(command), ANN)).toBe(code);
  });
});

describe("the log", () => {
  it("keeps its latest entries in a ring, and knows each order by its id and sender", () => {
    const kept = table({ log: 5, undo: 3 });
    for (let turn = 0; turn < 12; turn++) kept.send(end(UNITS[turn % 4].id));
    const { ledger } = kept;
    expect(readLog(ledger).map(({ number, round }) => [number, round])).toEqual([
      [7, 2],
      [8, 3],
      [9, 3],
      [10, 3],
      [11, 3],
    ]);
    expect(Object.keys(kept.records).filter((key) => /^(log|step)_/.test(key))).toHaveLength(8);
    const asked = [
      ["order 12", "gm"],
      ["order 8", "gm"],
      ["order 12", "ann"],
      ["order 1", "gm"],
      ["order 12", "g"],
    ];
    expect(asked.map(([id, by]) => wasApplied(ledger, id, by))).toEqual([true, true, false, false, false]);
  });

  it("remembers who was hidden at the time", () => {
    const kept = table();
    kept.send({ type: "place", unit: "spy", at: "far" });
    kept.send({ type: "setHidden", units: ["spy"], hidden: false });
    expect(readLog(kept.ledger).map(({ hidden }) => hidden)).toEqual([["spy"], []]);
  });
});
