import { expect, test } from "vitest";
import { conditionIcons, marksOf, nameLabels } from "../../src/presentation/board-marks";
import { effectsOf } from "../../src/presentation/board-view";
import { withoutOverlaps } from "../../src/presentation/labels";
import { presenterOf } from "../../src/presentation/presenters";
import { boundsOf } from "../../src/presentation/polygons";
import { centreOf, COLORS, contains, cornersOf, inset } from "../../src/presentation/shapes";
import { fight, hero, orc, placeClose, zones } from "../rules/gridless/fight.mjs";
import { ally, end, enemy, linesBattle, play, setDown } from "../rules/lines/fight.mjs";
import { area, boardFrameOf, tokensOf, viewOf } from "./gridless/board-frame.mjs";

const FRAME = boardFrameOf();
const skirmish = (more, options) =>
  linesBattle([ally("ann", "front"), enemy("orc", "front", more), enemy("imp", "front"), ally("bob", "far")], options);

/** Ann's player, who may see only Ann's HP, or the GM. `hp` is what each has left of 10. */
function seenBy(who, battle, { hp = {}, showsHurt } = {}) {
  const view = viewOf({ battle }, who === "GM" ? undefined : ["ann"]);
  const inSight = battle.units.filter(({ hidden }) => who === "GM" || !hidden);
  const tokens = new Map(inSight.map(({ id }, index) => [id, { x: 500 * index, y: 0, width: 100, height: 100 }]));
  const facts = { hpOf: (id) => ({ left: hp[id] ?? 10, max: 10 }), maySeeHp: view.viewer.owns, showsHurt };
  return { view: { ...view, ...facts }, tokens };
}

/** The marks on or beside one token. */
function marksOn(id, { view, tokens }) {
  const around = inset(tokens.get(id), -100);
  return marksOf(view, FRAME, tokens, [], undefined).filter((shape) => contains(around, shape.points?.[0] ?? shape));
}

const textsOf = (shapes) => shapes.flatMap(({ text }) => text ?? []);

test.each([
  ["GM", "orc", ["3/10"]],
  ["player", "ann", ["5/10"]],
  ["GM", "bob", []],
])("the %s reads the wounds of %s as %j", (who, id, texts) => {
  expect(textsOf(marksOn(id, seenBy(who, skirmish(), { hp: { orc: 3, ann: 5 } })))).toEqual(texts);
});

test("a player sees that an enemy is hurt only if the GM allows it, and never how badly", () => {
  const marksAt = (orc, showsHurt) => marksOn("orc", seenBy("player", skirmish(), { hp: { orc }, showsHurt }));
  expect(marksAt(1)).toEqual(marksAt(10));
  expect(marksAt(1, true)).not.toEqual(marksAt(10, true));
  expect(marksAt(1, true)).toEqual(marksAt(9, true));
});

test("a status icon is left to a host that draws its own, and a condition without one is written out", () => {
  const conditions = [{ id: "prone", name: "Prone", icon: "prone.svg" }];
  const seen = seenBy("player", play(skirmish(), { type: "setCondition", units: ["imp"], conditions, immobile: true }));
  expect(marksOn("imp", seen).flatMap(({ text, src }) => text ?? src ?? [])).toEqual([seen.view.t("unit.immobile")]);
  expect(conditionIcons(seen.view, seen.tokens).flatMap(({ src }) => src ?? [])).toEqual(["prone.svg"]);
});

test("namesakes wear their numbers, and a hidden one leaves no gap", () => {
  const rats = ["a", "b", "c"].map((id) => enemy(id, "front", { name: "Rat", hidden: id === "b" }));
  const seen = seenBy("player", linesBattle([ally("ann", "front"), ...rats]));
  expect(["ann", "a", "c"].map((id) => textsOf(marksOn(id, seen)))).toEqual([[], ["1"], ["2"]]);
});

test("so do those whose names end in one, whose nameplates may be thinned out", () => {
  const names = ["Goblin 5", "Wolf (12)", "R2D2"];
  const seen = seenBy(
    "player",
    linesBattle([ally("ann", "front"), ...names.map((name, id) => enemy(`e${id}`, "front", { name }))]),
  );
  expect(["e0", "e1", "e2"].map((id) => textsOf(marksOn(id, seen)))).toEqual([["5"], ["12"], []]);
});

test.each([
  ["the unit that follows", "player", skirmish(), ["orc"]],
  ["the first of the next round", "player", play(skirmish(), end("ann"), end("orc"), end("imp")), ["ann"]],
  ["a hidden unit, for the GM", "GM", skirmish({ hidden: true }), ["orc"]],
  ["the next in sight, for a player", "player", skirmish({ hidden: true }), ["imp"]],
  ["the same while the hidden unit acts", "player", play(skirmish({ hidden: true }), end("ann")), ["imp"]],
  ["the unit after a fallen NPC", "GM", play(skirmish(), setDown(["orc"])), ["imp"]],
  ["nobody when sides act together", "GM", skirmish({}, { turnOrder: "sides" }), []],
  ["nobody when the table chooses", "GM", skirmish({}, { turnOrder: "popcorn" }), []],
])("the hollow arrowhead is on %s", (_name, who, battle, ids) => {
  const seen = seenBy(who, battle);
  const isHollow = ({ fill, stroke }) => fill === COLORS.ink && stroke === COLORS.acting;
  expect([...seen.tokens.keys()].filter((id) => marksOn(id, seen).some(isHollow))).toEqual(ids);
});

test("the fallen keep their names, and only they get a headstone", () => {
  const battle = play(skirmish(), setDown(["imp"]), { type: "flee", unit: "bob", override: true });
  const seen = seenBy("player", battle);
  const hasStone = (id, as = seen) => marksOn(id, as).some(({ fill }) => fill === COLORS.objects);
  expect([hasStone("imp"), hasStone("bob"), marksOn("bob", seen).length]).toEqual([true, false, 1]);
  expect(hasStone("imp", seenBy("GM", play(battle, { type: "remove", unit: "imp" }), { hp: { imp: 0 } }))).toBe(true);
  expect(textsOf(nameLabels(seen.view, FRAME, seen.tokens))).toContain("imp");
});

const attack = (unit, outcome) => ({ type: "attacked", unit, kind: "melee", targets: ["orc"], outcome });
const change = (type) => ({ type, unit: "orc", amount: 4 });

function effectsFor(who, event, isStill) {
  const { view, tokens } = seenBy(who, play(skirmish(), { type: "setHidden", units: ["imp"], hidden: true }));
  const entry = { events: [event], hidden: ["imp"], credits: [{ unit: "orc", by: "ann", entry: 0 }] };
  return { effects: effectsOf(view, entry, FRAME, tokens, isStill), target: tokens.get("orc") };
}

test.each([
  [attack("ann", "hit"), "Hit", "Hit"],
  [attack("ann", "critical"), "Critical", "Critical"],
  [attack("ann", "miss"), "Miss", "Miss"],
  [attack("ann"), undefined, undefined],
  [attack("imp", "miss"), "Miss", undefined],
  [{ type: "missed", unit: "ann", target: "orc" }, "Miss", "Miss"],
  [change("hpLost"), "−4", "Hit"],
  [change("hpGained"), "+4", "Healed"],
])("%j shows over its target as %s to the GM and as %s to a player", (event, ...words) => {
  const wordsFor = (who) => {
    const { effects, target } = effectsFor(who, event, false);
    return textsOf(effects.flatMap(({ shapes }) => shapes).filter((shape) => contains(target, shape)));
  };
  expect(["GM", "player"].map(wordsFor)).toEqual(words.map((word) => (word ? [word] : [])));
});

test("under reduced motion the word stays, and nothing moves", () => {
  const { effects } = effectsFor("player", attack("ann", "hit"), true);
  expect(effects.map(({ shapes, shift }) => [textsOf(shapes), shift])).toEqual([[["Hit"], { x: 0, y: 0 }]]);
});

function brawl() {
  const boardFrame = boardFrameOf({ method: "zones", zones: [area("a", 0, 0, 40, 40), area("b", 50, 0, 20, 20)] });
  const orcs = [1, 2, 3, 4, 5].map((number) => orc(`o${number}`, "a", { name: `Goblin ${number}` }));
  const huddle = [hero("h", "a", { name: "Brenna" }), ...orcs, orc("s", "a", { name: "Skeleton Archer 12" })];
  const crowd = [1, 2, 3, 4, 5, 6, 7].map((number) => orc(`c${number}`, "b"));
  const table = fight(zones("a b"), [...huddle, ...crowd]).play(
    ...huddle.slice(1).map(({ id }) => placeClose(id, "h")),
  );
  const [view, tokens] = [viewOf(table), tokensOf(table, boardFrame)];
  const marks = [
    ...marksOf(view, boardFrame, tokens, [], table.battle.units[0]),
    ...nameLabels(view, boardFrame, tokens),
  ];
  return { view, boardFrame, tokens, huddle, shown: withoutOverlaps([marks], { tokens }).layers[0] };
}

test("a huddle of seven has one outline, one range, no bars between pairs, and every name", () => {
  const { view, boardFrame, tokens, huddle, shown } = brawl();
  const paths = presenterOf(view.battle).decorate(view, boardFrame, tokens, undefined);
  const outlines = paths.filter(({ stroke }) => stroke === COLORS.paper).map(({ points }) => boundsOf(points));
  const within = (outline) => [...tokens].flatMap(([id, box]) => (contains(outline, centreOf(box)) ? id : []));
  expect(outlines.map((outline) => within(outline).sort())).toEqual([huddle.map(({ id }) => id).sort()]);
  expect(paths.filter(({ open }) => open)).toEqual([]);
  expect(textsOf(shown).filter((text) => /^[A-Z]/.test(text) && text !== "Near")).toEqual([
    "Close",
    "Brenna",
    ...[1, 2, 3, 4, 5].map((number) => `Goblin ${number}`),
    "Skeleton… 12",
  ]);
});

test("no range badge lies on a face", () => {
  const { tokens, shown } = brawl();
  const badges = shown.filter(({ text }) => text === "Near" || text === "Close").map(({ label }) => label);
  const faces = [...tokens.values()].map((box) => inset(box, 15));
  const covers = (badge) =>
    [centreOf(badge), ...cornersOf(badge)].some((at) => faces.some((face) => contains(face, at)));
  expect(badges.length).toBeGreaterThan(1);
  expect(badges.filter(covers)).toEqual([]);
});
