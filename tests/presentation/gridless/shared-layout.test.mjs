import { expect, test } from "vitest";
import { LayoutHistory, MAX_VERSIONS } from "../../../src/authority/layout-history";
import { firstRecords, openLedger } from "../../../src/authority/ledger";
import { accept } from "../../../src/authority/accept";
import { followHost } from "../../../src/authority/saves";
import { layoutCommands, sceneChanges } from "../../../src/presentation/gridless/following";
import { boardOf } from "../../../src/presentation/gridless/layout";
import { fight, hero } from "../../rules/gridless/fight.mjs";
import { area, t } from "./board-frame.mjs";

const ORIGIN = { id: "order", sender: { id: "gm", name: "GM", isGM: true, owns: () => true } };
const layoutWith = (ids) => ({ method: "zones", zones: [...ids].map((id) => area(id, 0, 0, 9, 9)) });

/** A scene with the zones a, b and c, and fights on it that are brought in step as a host does. */
class Scene {
  records = { setup: JSON.stringify({ format: 1, layouts: { gridless: layoutWith("abc") } }) };

  constructor(count) {
    const { battle } = fight(boardOf(layoutWith("abc")), [hero("h", "a")]);
    this.fights = Array.from({ length: count }, () => firstRecords(battle));
  }

  get history() {
    return LayoutHistory.open(this.records, "gridless").history;
  }

  /** The zones of the scene, and then of each fight. */
  get zones() {
    const boards = this.fights.map((records) => openLedger(records).ledger.battle.board);
    return [this.history.layout, ...boards].map(({ zones }) => zones.map(({ id }) => id).join(""));
  }

  edit(ids) {
    Object.assign(this.records, this.history.record(layoutWith(ids), { kind: "other" }));
    return this.settle();
  }

  send(index, type, fields) {
    const order = accept(openLedger(this.fights[index]).ledger, { ...ORIGIN, command: { type, ...fields } }, "block");
    Object.assign(this.fights[index], order.complete([]).changes);
    return this.settle();
  }

  /** Says whether anything was out of step. */
  follow(stored, index) {
    const running = { id: String(index), ledger: openLedger(stored).ledger, records: this.records };
    const { boardCommands, corrections } = layoutCommands(running, this.history.layout);
    const commands = [...boardCommands, ...corrections];
    if (commands.length > 0)
      return Object.assign(
        stored,
        followHost(running.ledger, ORIGIN, { commands, undoable: corrections.length > 0 }).changes,
      );
    const changes = sceneChanges(t, running);
    return changes && Object.assign(this.records, changes);
  }

  settle() {
    for (let rounds = 0; this.fights.filter(this.follow, this).length > 0; rounds++) expect(rounds).toBeLessThan(3);
    return this;
  }
}

test("of two fights on one scene, each follows the other's Undo and Redo", () => {
  const scene = new Scene(2).edit("ab").edit("a");
  expect(scene.send(0, "undo").zones).toEqual(["ab", "ab", "ab"]);
  expect(scene.send(0, "undo").zones).toEqual(["abc", "abc", "abc"]);
  expect(scene.send(0, "redo").zones).toEqual(["ab", "ab", "ab"]);
  expect(scene.send(1, "undo").zones).toEqual(["abc", "abc", "abc"]);
});

test("an Undo of an edit that the scene has forgotten leaves the two in step, and can be passed", () => {
  const scene = new Scene(1);
  for (let count = 0; count < MAX_VERSIONS + 2; count++) scene.edit(count % 2 ? "ab" : "ac");
  for (let count = 0; count < MAX_VERSIONS + 2; count++) scene.send(0, "undo");
  expect(scene.zones).toEqual(["ab", "ab"]);
  expect(openLedger(scene.fights[0]).ledger.head.steps.next).toBe(0);
});

test("terrain that a stored fight kept to itself goes to the scene, and its old steps still undo it", () => {
  const scene = new Scene(1).edit("ab");
  const [stored] = scene.fights;
  for (const command of [
    { type: "setTerrain", at: "a", cover: true },
    { type: "other", unit: "h" },
  ])
    Object.assign(stored, accept(openLedger(stored).ledger, { ...ORIGIN, command }, "block").complete([]).changes);
  const covered = () =>
    [scene.history.layout, openLedger(stored).ledger.battle].map(({ terrain = [] }) => terrain.length);
  expect(covered()).toEqual([0, 1]);
  const seen = ["undo", "undo", "undo", "redo", "redo", "redo"].map((type) => {
    scene.settle().send(0, type);
    return `${covered()} ${scene.zones}`;
  });
  expect(seen).toEqual(["1,1 ab,ab", "0,0 ab,ab", "0,0 abc,abc", "0,0 ab,ab", "1,1 ab,ab", "1,1 ab,ab"]);
});

test("terrain that one of two fights sets reaches the other", () => {
  const scene = new Scene(2).send(0, "setTerrain", { at: "a", dark: true });
  expect(openLedger(scene.fights[1]).ledger.battle.terrain).toEqual([{ at: "a", dark: true }]);
});
