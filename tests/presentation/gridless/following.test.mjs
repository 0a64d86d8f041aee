import { expect, test } from "vitest";
import { LayoutHistory, MOST_VERSIONS } from "../../../src/authority/layout-history";
import { firstRecords, openLedger } from "../../../src/authority/ledger";
import { accept } from "../../../src/authority/orders";
import { followHost } from "../../../src/authority/saves";
import { layoutCommands, sceneChanges } from "../../../src/presentation/gridless/following";
import { boardOf } from "../../../src/presentation/gridless/layout";
import { fight, hero } from "../../rules/gridless/fight.mjs";
import { area } from "./board-frame.mjs";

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

  send(index, type) {
    const order = accept(openLedger(this.fights[index]).ledger, { ...ORIGIN, command: { type } }, "block");
    Object.assign(this.fights[index], order.complete([]).changes);
    return this.settle();
  }

  /** Says whether anything was out of step. */
  follow(stored, index) {
    const running = { id: String(index), ledger: openLedger(stored).ledger, records: this.records };
    const { boardCommands, corrections } = layoutCommands(running, this.history.layout);
    const commands = [...boardCommands, ...corrections];
    if (commands.length > 0)
      return Object.assign(stored, followHost(running.ledger, ORIGIN, commands, corrections.length > 0).changes);
    const changes = sceneChanges(running);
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
  for (let count = 0; count < MOST_VERSIONS + 2; count++) scene.edit(count % 2 ? "ab" : "ac");
  for (let count = 0; count < MOST_VERSIONS + 2; count++) scene.send(0, "undo");
  expect(scene.zones).toEqual(["ab", "ab"]);
  expect(openLedger(scene.fights[0]).ledger.head.steps.next).toBe(0);
});
