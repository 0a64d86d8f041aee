import { expect, test } from "vitest";
import { LayoutHistory, MAX_CHARACTERS, MAX_VERSIONS } from "../../src/authority/layout-history";

class Scene {
  records = { setup: JSON.stringify({ format: 1, layouts: { gridless: "first", ground: "other" } }) };

  get history() {
    return LayoutHistory.open(this.records, "gridless").history;
  }

  edit(layout, kind = "add") {
    Object.assign(this.records, this.history.record(layout, { kind }));
    return this;
  }

  /** Every layout that it passes through, until no step is left. */
  walk(way) {
    const layouts = [];
    for (let step = this.history.step(way); step.ok; step = this.history.step(way)) {
      Object.assign(this.records, step.changes);
      layouts.push(this.history.layout);
    }
    return layouts;
  }
}

test("edits are undone and redone in order, and touch no other rule set's layout", () => {
  const scene = new Scene().edit("a").edit(undefined, "reset").edit("c");
  expect(scene.walk("undo")).toEqual([undefined, "a", "first"]);
  expect(scene.walk("redo")).toEqual(["a", undefined, "c"]);
  expect(JSON.parse(scene.records.setup).layouts.ground).toBe("other");
});

test("an edit after an undo takes the place of the redo, but a battle can still go to that version", () => {
  const scene = new Scene().edit("a");
  const { version } = scene.history;
  scene.walk("undo");
  expect(scene.edit("b").walk("redo")).toEqual([]);
  expect([scene.walk("undo"), scene.walk("redo")]).toEqual([["first"], ["b"]]);
  expect(scene.history.goTo(version, {}).layout).toBe("a");
});

test("an edit that changes nothing is no step, and a run of nudges is one", () => {
  const scene = new Scene().edit("a").edit("a").edit("b", "nudge").edit("c", "nudge").edit("d", "nudge");
  expect([scene.walk("undo"), scene.walk("redo")]).toEqual([
    ["a", "first"],
    ["a", "d"],
  ]);
});

test("only the latest edits are kept, in a bounded number of records", () => {
  const scene = new Scene();
  for (let count = 1; count <= 3 * MAX_VERSIONS; count++) scene.edit(count);
  const undone = scene.walk("undo");
  expect([undone.length, undone.at(-1)]).toEqual([MAX_VERSIONS, 2 * MAX_VERSIONS]);
  expect(scene.walk("redo")).toHaveLength(MAX_VERSIONS);
  expect(Object.keys(scene.records).length).toBeLessThanOrEqual(MAX_VERSIONS + 3);
});

test.each([
  [0.22, 4],
  [1.5, 1],
])("of layouts that each fill %f of the room, %i can be undone", (share, steps) => {
  const scene = new Scene();
  for (const letter of "abcdefgh") scene.edit(letter.repeat(share * MAX_CHARACTERS));
  const copies = Object.entries(scene.records).filter(([key, text]) => /_\d+$/.test(key) && text);
  expect([copies.length, scene.walk("undo").length]).toEqual([steps, steps]);
});

test("a damaged history is begun anew, and a damaged setup is left alone", () => {
  const scene = new Scene().edit("a");
  scene.records.layout_gridless_versions = "{";
  expect(scene.edit("b").walk("undo")).toEqual(["a"]);
  expect(LayoutHistory.open({ setup: "{" }, "gridless").error.code).toBe("storedDamaged");
});
