import { expect, test } from "vitest";
import { withoutOverlaps } from "../../src/presentation/labels";
import { pack } from "../../src/presentation/packing";
import { distanceBetween, plaque } from "../../src/presentation/shapes";
import { SIDE_COLORS, sideColor } from "../../src/presentation/sides";
import { wordEvent } from "../../src/presentation/wording";
import { ally, enemy, linesBattle } from "../rules/lines/fight.mjs";
import { t, WORDING } from "../support/words.mjs";

const colorsOf = (units, sideColors) => units.map(({ side }) => sideColor({ battle: { units }, sideColors }, side));
const sides = (...names) => names.map((side) => ({ side }));

test.each([
  [["Alliance", "Dominion"]],
  [["Attackers", "Defenders"]],
  [["Aardvarks", "allies", "enemies", "Pirates", "Red herrings", "Zealots", "Yellow"]],
])("the sides %j all differ in colour", (names) => {
  expect(new Set(colorsOf(sides(...names))).size).toBe(names.length);
});

test("a chosen colour is not handed out again, and a hidden side changes nobody's", () => {
  const { blue, orange, yellow } = SIDE_COLORS;
  expect(colorsOf(sides("B", "C"), [{ side: "C", color: blue }])).toEqual([orange, blue]);
  expect(colorsOf([...sides("B", "C"), { side: "A", hidden: true }])).toEqual([blue, orange, yellow]);
});

/** Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB. */
const EYES = {
  protanopia: [
    [0.152286, 1.052583, -0.204868],
    [0.114503, 0.786281, 0.099216],
    [-0.003882, -0.048116, 1.051998],
  ],
  deuteranopia: [
    [0.367322, 0.860646, -0.227968],
    [0.280085, 0.672501, 0.047413],
    [-0.01182, 0.04294, 0.968881],
  ],
  tritanopia: [
    [1.255528, -0.076749, -0.178779],
    [-0.078411, 0.930809, 0.147602],
    [0.004733, 0.691367, 0.3039],
  ],
};

test.each(Object.entries(EYES))("the sides' colours stay apart with %s", (_name, matrix) => {
  const seen = Object.entries(SIDE_COLORS).map(([name, color]) => {
    const linear = [1, 3, 5].map((at) => (parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2);
    const mixed = matrix.map((row) => row.reduce((sum, share, index) => sum + share * linear[index], 0));
    return [name, mixed.map((part) => 255 * Math.max(0, Math.min(1, part)) ** (1 / 2.2))];
  });
  const alike = seen.flatMap(([a, first], index) =>
    seen
      .slice(index + 1)
      .flatMap(([b, second]) => (Math.hypot(...first.map((part, at) => part - second[at])) < 40 ? `${a} ${b}` : [])),
  );
  expect(alike).toEqual([]);
});

test("of two labels in one spot the more important stays, with its plate, unless the other is pointed at", () => {
  const chip = (unit, rank) => plaque({ x: 0, y: 0 }, unit, 20, "#ffffff", { rank, unit });
  const shown = (pointedAt) =>
    withoutOverlaps([[...chip("b", 5), ...chip("a", 1)]], { pointedAt }).layers[0].map(
      ({ kind, label }) => `${kind} ${label.unit}`,
    );
  expect([shown(), shown("b")]).toEqual([
    ["path a", "text a"],
    ["path b", "text b"],
  ]);
});

test("a few tokens spread over their line, and one that falls steps aside without moving the rest", () => {
  const [area, focus] = [
    { x: 0, y: 0, width: 350, height: 1400 },
    { x: 900, y: 700 },
  ];
  const pieces = ["a", "b", "c"].map((id) => ({ id, hidden: false, width: 100, height: 100 }));
  const before = pack(area, pieces, 100, focus);
  expect(distanceBetween(before.get("a"), before.get("b"))).toBeGreaterThan(200);
  const after = pack(
    area,
    pieces.map((piece) => ({ ...piece, current: before.get(piece.id), fallen: piece.id === "a" })),
    100,
    focus,
  );
  expect(Math.abs(after.get("a").y - 700)).toBeGreaterThan(500);
  expect([after.get("b"), after.get("c")]).toEqual([before.get("b"), before.get("c")]);
});

test.each([
  [["a"], "a is down."],
  [["a", "b", "c"], "a, b and c are down."],
  [["a", "secret"], "a is down."],
])("the fall of %j is told as: %s", (units, sentence) => {
  const battle = linesBattle([ally("a", "front"), ally("b", "front"), enemy("c", "front"), enemy("secret", "rear")]);
  expect(wordEvent({ battle, t, viewer: { isGM: false } }, { type: "fell", units }, (id) => id === "secret")).toBe(
    sentence,
  );
});

test("a text's form for one thing asks for no value that the text itself is not given", () => {
  const holesIn = (text) => text.match(/{\w+}/g) ?? [];
  const pairsIn = (group) =>
    Object.entries(group).flatMap(([key, value]) =>
      typeof value !== "string" ? pairsIn(value) : key.endsWith("_one") ? [[value, group[key.slice(0, -4)]]] : [],
    );
  const pairs = pairsIn(WORDING);
  expect(pairs.length).toBeGreaterThan(30);
  expect(pairs.filter(([one, many]) => holesIn(one).some((hole) => !holesIn(many).includes(hole)))).toEqual([]);
});
