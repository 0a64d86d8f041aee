import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { Battle } from "../../src/engine/battle";
import { createBattle } from "../../src/public-engine";
import type { Square } from "../../src/rules/ground/state";
import { BUILT_IN_TYPES } from "../../src/rules/ground/unit-types";
import { edgeFor, LINES, sound, ZONES, type Scenario } from "./battles";

/** Gives a whole number from 0 up to, but not including, `count`. */
type Draw = (count: number) => number;

interface Field {
  readonly setup: object;
  recruit(isAlly: boolean): object;
}

const pick = <Value>(draw: Draw, values: readonly Value[]): Value | undefined => values[draw(values.length)];

/** Each side is scattered over its own three fifths of the map, so the two are mingled in the middle. */
function squares(draw: Draw, size: number): Field {
  const edge = edgeFor(size);
  const depth = Math.ceil(0.6 * edge);
  const taken = new Set<string>();
  function freeSquare(left: number, width: number): Square {
    const square: Square = [left + draw(width), draw(edge)];
    if (taken.has(String(square))) return freeSquare(left, width);
    taken.add(String(square));
    return square;
  }
  const scatter = (share: number): Square[] => Array.from({ length: share * edge * edge }, () => freeSquare(0, edge));
  const types = [...BUILT_IN_TYPES.keys()];
  return {
    setup: { board: { width: edge, height: edge, blocked: scatter(0.06), cover: scatter(0.1) } },
    recruit: (isAlly) => ({
      type: pick(draw, types),
      at: freeSquare(isAlly ? 0 : edge - depth, depth),
      masteries: { combat: draw(4) },
    }),
  };
}

function places(draw: Draw, size: number, { rules, board }: Scenario): Field {
  const isLines = rules === "lines";
  const terrain = isLines
    ? [{ at: "rear", side: "enemies", cover: true }]
    : [
        { at: "b", cover: true },
        { at: "e", difficult: true },
      ];
  return {
    setup: { board: board?.(size), terrain },
    recruit: (isAlly) => ({
      at: isLines ? pick(draw, LINES) : ZONES[draw(4) + (isAlly ? 0 : 2)],
      flies: draw(12) === 0,
    }),
  };
}

/** A seeded battle of one of `SCENARIOS`, with mixed units, terrain, tied initiatives, and about two allies to three enemies. */
export function irregularBattle(scenario: Scenario, size: number, seed: number = 1, options: object = {}): Battle {
  const generator = xoroshiro128plus(seed);
  // The first numbers after a small seed are alike.
  generator.jump();
  const draw: Draw = (count) => uniformInt(generator, 0, count - 1);
  const { setup, recruit } = scenario.rules === "ground" ? squares(draw, size) : places(draw, size, scenario);
  const units = Array.from({ length: size }, (_, index) => {
    const isAlly = index % 5 < 2;
    const id = `unit${String(index).padStart(12, "0")}`;
    return {
      id,
      name: `Unit ${index + 1}`,
      side: isAlly ? "allies" : "enemies",
      initiative: 1 + draw(25),
      ...recruit(isAlly),
    };
  });
  return sound(createBattle({ rules: scenario.rules, options, ...setup, units })).battle;
}
