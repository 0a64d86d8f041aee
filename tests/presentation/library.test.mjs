import { describe, expect, test } from "vitest";
import { FORMAT } from "../../src/authority/migrations";
import { boardOf } from "../../src/presentation/gridless/layout";
import {
  entryOf,
  exportLayout,
  importLayout,
  libraryText,
  readLibrary,
  withEntry,
} from "../../src/screens/saved-layouts";
import { readyLayouts } from "../../src/screens/saved-layouts";
import { sceneWith } from "../../src/screens/saved-layouts";
import { createBattle } from "../../src/public-engine";
import { fight, go, hero } from "../rules/gridless/fight.mjs";
import { t } from "./gridless/board-frame.mjs";

const READY = readyLayouts(t);
const [TAVERN] = READY;
const FILE = exportLayout(TAVERN);
const edited = (change) => JSON.stringify({ ...JSON.parse(FILE), ...change });
const reasonOf = ({ error }) => error?.cause ?? error?.code;

test("there are six ready layouts", () => expect(new Set(READY.map(({ name }) => name)).size).toBe(6));

describe.each(READY.map((entry) => [entry.name, entry]))("the ready layout %s", (_name, entry) => {
  const { layout } = entry;

  test("comes back the same from its file, which is small", () => {
    expect(importLayout(exportLayout(entry))).toEqual({ ok: true, entry });
    expect(exportLayout(entry).length).toBeLessThan(4000);
  });

  test("has terrain, and a way from every place to every other", () => {
    const board = boardOf(layout);
    expect(createBattle({ rules: "gridless", board, terrain: layout.terrain, units: [] }).battle.terrain).not.toEqual(
      [],
    );
    const places = board.zones?.map(({ id }) => id) ?? board.landmarks.map(({ id }) => `close:${id}`);
    const doors = (board.links ?? [])
      .filter(({ door }) => door)
      .map(({ between }) => ({ type: "setDoor", between, open: true }));
    for (const from of places) {
      const table = fight(board, [hero("h", from)], { actions: 20 }).play(...doors);
      expect(
        places.filter((to) => to !== from && !table.check(go("h", to)).ok),
        from,
      ).toEqual([]);
    }
  });
});

describe("a layout's file", () => {
  test.each([
    ["with a byte order mark", `\uFEFF${FILE}`],
    ["indented, with Windows line ends", JSON.stringify(JSON.parse(FILE), null, 2).replaceAll("\n", "\r\n")],
    ["with a field that is not ours", edited({ author: "Ann" })],
  ])("%s is read as a clean one", (_how, text) => expect(importLayout(text)).toEqual({ ok: true, entry: TAVERN }));

  test.each([
    ["empty", "", "fileNotJson"],
    ["cut short", FILE.slice(0, -20), "fileNotJson"],
    ["a scene of Foundry's", '{"name":"Tavern","walls":[]}', "fileNotLayout"],
    ["from a later version", edited({ format: FORMAT + 1 }), "storedNewer"],
    ["without a name", edited({ name: " " }), "fileDamaged"],
    ["for unknown rules", edited({ rules: "hexes" }), "fileDamaged"],
    ["with zones that are no list", edited({ layout: { ...TAVERN.layout, zones: 7 } }), "fileDamaged"],
    [
      "with a link to nowhere",
      edited({ layout: { ...TAVERN.layout, links: [{ between: ["bar", "moon"] }] } }),
      "linkToNowhere",
    ],
    ["oversized", edited({ padding: "x".repeat(300_000) }), "layoutTooLarge"],
  ])("that is %s is refused with the cause", (_how, text, reason) => expect(reasonOf(importLayout(text))).toBe(reason));

  test.each([
    ["lines", { terrain: [{ side: "allies", at: "far", cover: true }] }],
    ["ground", { blocked: [[1, 1]], cover: [[2, 2]] }],
  ])("carries a layout for %s", (rules, layout) => {
    expect(importLayout(exportLayout(entryOf("Field", rules, layout).entry)).entry.layout).toMatchObject(layout);
  });
});

describe("the library", () => {
  test("writes over nothing, and keeps the same layout once", () => {
    const namesake = { ...READY[1], name: TAVERN.name };
    const entries = [TAVERN, namesake, TAVERN, namesake].reduce((all, entry) => withEntry(all, entry).entries, []);
    expect(readLibrary({ library: libraryText(entries) }).entries.map(({ name }) => name)).toEqual([
      "Tavern",
      "Tavern (2)",
    ]);
  });

  test("says when it is full", () => {
    const entries = Array.from({ length: 100 }, (_, index) => ({ ...TAVERN, name: `${index}` }));
    expect(reasonOf(withEntry(entries, TAVERN))).toBe("libraryFull");
  });

  test("gives a running fight only a layout that it can take", () => {
    const { battle } = fight(boardOf(TAVERN.layout), [hero("h", "bar")]);
    expect([READY[1], READY.at(-1)].map((entry) => reasonOf(sceneWith(entry, {}, [battle])))).toEqual([
      undefined,
      "layoutInFight",
    ]);
  });
});
