import { describe, expect, test } from "vitest";
import { ONLOOKER } from "../../../src/presentation/perspective";
import { groundPresenter as presenter } from "../../../src/presentation/ground";
import { entrySquare, musterer } from "../../../src/presentation/ground/tokens";
import { boardOf, fitToSquares } from "../../../src/presentation/ground/layout";
import { readSquares, squareName } from "../../../src/presentation/ground/words";
import { wordEvent } from "../../../src/presentation/wording";
import { check, createBattle, execute } from "../../../src/public-engine";
import { BUILT_IN_TYPES } from "../../../src/rules/ground/unit-types";
import { blue, embark, field, fire, order, red, shell, walk } from "../../rules/ground/script.mjs";
import { t, WORDING } from "../../support/words.mjs";

const BOARD_FRAME = { frame: { x: 200, y: 100, width: 2000, height: 2000 }, cell: 100, direction: "across" };
const GM = { id: "gm", name: "GM", isGM: true, owns: () => true };
const ownerOf = (...ids) => ({ ...ONLOOKER, owns: (id) => ids.includes(id) });

function viewOf(setup, viewer = GM, ...commands) {
  let { battle } = createBattle(setup);
  let events;
  for (const command of commands) ({ battle, events } = execute(battle, command, [12]));
  return { battle, events, viewer, t, isNpc: () => true };
}

const centre = ([x, y]) => ({ x: 250 + x * 100, y: 150 + y * 100 });
const arranged = ({ battle }) =>
  presenter.arrange(battle, BOARD_FRAME, ({ id, hidden }) => ({ id, hidden, width: 100, height: 100 }));
const buttonsOf = (controls) => controls.flatMap((control) => control.entries ?? control);

describe("squares", () => {
  test.each([
    [[0, 0], "A1"],
    [[25, 9], "Z10"],
    [[26, 0], "AA1"],
    [[702, 4], "AAA5"],
  ])("%j is %s", (at, name) => {
    expect(squareName(at)).toBe(name);
    expect(readSquares(name.toLowerCase()).squares).toEqual([at]);
  });

  test("a list may hold rectangles", () => {
    expect(readSquares("c4; B2 - A1").squares.map(squareName)).toEqual(["C4", "A1", "B1", "A2", "B2"]);
  });

  test.each([
    ["", "squareName"],
    ["A0", "squareName"],
    ["A1-B2-C3", "squareName"],
    ["A1-ZZ999", "tooManySquares"],
  ])("%j is refused", (text, cause) => expect(readSquares(text).error.cause).toBe(cause));

  test("the board is the whole squares within the frame, less blocked squares outside it", () => {
    const { frame } = fitToSquares(
      { ...BOARD_FRAME, frame: { x: 230, y: 100, width: 400, height: 250 } },
      { hasSquares: true },
    );
    expect(frame).toEqual({ x: 300, y: 100, width: 300, height: 200 });
    expect(
      boardOf({
        ...BOARD_FRAME,
        frame,
        layout: {
          blocked: [
            [1, 1],
            [3, 0],
          ],
        },
      }),
    ).toEqual({ width: 3, height: 2, blocked: [[1, 1]] });
  });

  test("newcomers avoid blocked squares and stay on the board", () => {
    const { battle } = viewOf(field([], { board: { width: 4, height: 3, blocked: [[0, 1]] } }));
    expect(entrySquare(battle, BOARD_FRAME, centre([9, -5]))).toEqual([3, 0]);
    const placeFor = musterer(battle, []);
    const squares = Array.from({ length: 60 }, (_, index) => placeFor(`side ${index % 5}`).at);
    const units = squares.map((at, index) => blue(`u${index}`, "tank", at, { initiative: 0 }));
    expect(check(battle, { type: "join", units }).ok).toBe(true);
  });
});

describe("tokens", () => {
  const crowd = (count) => Array.from({ length: count }, (_, index) => blue(`u${index}`, "tank", [3, 3]));

  test.each([1, 2, 5, 40])("%i in one square have spots of their own within it", (count) => {
    const spots = [...arranged(viewOf(field(crowd(count)))).values()];
    expect(new Set(spots.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`)).size).toBe(count);
    for (const { x, y } of spots) expect(Math.max(Math.abs(x - 550), Math.abs(y - 450))).toBeLessThan(50);
  });

  test("a hidden unit changes nothing that a player sees", () => {
    const picture = (units) => {
      const view = viewOf(field([blue("g", "artillery", [1, 1]), ...units]), ownerOf("g"));
      const boxes = new Map(
        [...arranged(view)].filter(([id]) => id !== "spy").map(([id, at]) => [id, { ...at, width: 100, height: 100 }]),
      );
      return [boxes, presenter.decorate(view, BOARD_FRAME, boxes, view.battle.units[0]), presenter.prompts(view)];
    };
    expect(picture([red("spy", "infantry", [3, 3], { hidden: true }), ...crowd(1)])).toEqual(picture(crowd(1)));
  });

  test.each([
    [
      "straight through infantry",
      {},
      [[7, 5]],
      [
        [6, 5],
        [7, 5],
      ],
      "stoppedByInfantry",
    ],
    [
      "round it by a waypoint",
      {},
      [
        [6, 6],
        [7, 5],
      ],
      [
        [6, 6],
        [7, 5],
      ],
      undefined,
    ],
    [
      "between two squares, by the free one",
      {},
      [[7, 4]],
      [
        [6, 4],
        [7, 4],
      ],
      undefined,
    ],
    [
      "round a corner where diagonals count 2",
      { diagonals: 2 },
      [[6, 6]],
      [
        [5, 6],
        [6, 6],
      ],
      undefined,
    ],
  ])("a drag %s", (_name, options, stops, path, code) => {
    const view = viewOf(field([blue("t", "tank", [5, 5]), red("i", "infantry", [6, 5])], { options }));
    const { command } = presenter.drop(view, BOARD_FRAME, view.battle.units[0], stops.map(centre));
    expect(command.path).toEqual(path);
    expect(check(view.battle, command).error?.code).toBe(code);
  });
});

describe("sheets and prompts", () => {
  test.each([...BUILT_IN_TYPES.keys()])("every stat and correction of %s is worded and works", (type) => {
    const view = viewOf(field([blue("u", type, [0, 0], { player: "p" })], { options: { facing: true } }));
    const [unit] = view.battle.units;
    expect(presenter.stats(view, unit)[0].value).toBe(WORDING.ground.type[type]);
    const buttons = buttonsOf(presenter.corrections(view, unit));
    expect(buttons.filter(({ command }) => !check(view.battle, command).ok)).toEqual([]);
  });

  test("every rule is worded", () => {
    const options = { consequence: "retreat", retreatDistance: 3, diagonals: 2, speederBonus: 2, facing: true };
    expect(
      presenter
        .rules(options)
        .map(({ key }) => t(`rules.${key}`, options))
        .join(),
    ).toContain("retreats 3 squares");
  });

  test("the sheet names each bonus's mastery, and the passenger", () => {
    const view = viewOf(
      field([blue("i", "solo", [0, 0]), blue("c", "apc", [0, 0], { masteries: { piloting: 3 } })]),
      GM,
      embark("i", "c"),
    );
    const stats = presenter.stats(view, view.battle.units[1]);
    expect(stats).toContainEqual({ label: "Attack", value: "+2", note: "+2, Piloting 3" });
    expect(stats).toContainEqual(expect.objectContaining({ label: "Carrying", value: "i" }));
  });

  test.each([
    [GM, 2],
    [ownerOf("i"), 2],
    [ownerOf("w"), 0],
  ])("the GM and the owner are offered a counterattack (%#)", (viewer, count) => {
    const setup = field([
      blue("w", "heavyWalker", [0, 0], { masteries: { piloting: 1 } }),
      red("i", "infantry", [1, 0]),
    ]);
    const view = viewOf(setup, viewer, walk("w", [1, 0], [2, 0]));
    const buttons = buttonsOf(presenter.prompts(view).flatMap(({ controls }) => controls));
    expect(buttons.map(({ command }) => check(view.battle, command).ok)).toEqual(Array(count).fill(true));
  });

  test("a ruling and a retreat can both be made by buttons", () => {
    const asked = viewOf(field([blue("a", "tank", [0, 0])]), GM, order("requestSpecial", "a"));
    const routed = viewOf(
      field([blue("a", "tank", [0, 0]), red("x", "solo", [1, 0], { consequence: "retreat" })]),
      GM,
      fire("a", "x"),
    );
    for (const [view, controls, types] of [
      [asked, presenter.prompts(asked)[0].controls, ["special", "declineSpecial"]],
      [routed, presenter.prompts(routed)[0].controls, ["retreat", "setRetreatDistance"]],
    ]) {
      const outcomes = buttonsOf(controls).map(({ command }) => check(view.battle, command).ok && command.type);
      expect([...new Set(outcomes)]).toEqual(types);
    }
  });

  test("a barrage's card shows the working against each DC, and leaves out the hidden", () => {
    const setup = field([
      blue("g", "artillery", [0, 0], { masteries: { piloting: 1 } }),
      red("a", "tank", [2, 0]),
      red("b", "tank", [2, 0], { masteries: { engineering: 11 } }),
      red("spy", "tank", [2, 0], { hidden: true }),
    ]);
    const view = viewOf(setup, ONLOOKER, shell("g", [2, 0]));
    expect(view.events.flatMap((event) => wordEvent(view, event, (id) => id === "spy") ?? [])).toEqual([
      "g shells C1: d20 (12) + 1 = 13.",
      "g hits a: d20 (12) + 1 = 13 against DC 8.",
      "a is down to 2 HP.",
      "g misses b: d20 (12) + 1 = 13 against DC 14.",
    ]);
  });
});
