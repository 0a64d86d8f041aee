import { createBattle } from "../../src/public-engine";

const squad = (place, more) =>
  ["a", "b.c", "__proto__", "-=d", "é f", "g_2e_"].map((id, index) => ({
    id,
    side: index % 2 ? "enemies" : "allies",
    initiative: 20 - index,
    at: place(index),
    ...more?.(index),
  }));

/** A small running fight under each rule set, with ids that a host's storage might trip over. */
export const SETUPS = {
  lines: { rules: "lines", units: squad((index) => ["front", "rear", "far"][index >> 1]) },
  gridless: {
    rules: "gridless",
    board: { method: "landmarks", landmarks: [{ id: "well" }] },
    units: squad((index) => (index < 3 ? "close:well" : "open")),
  },
  ground: {
    rules: "ground",
    board: { width: 4, height: 4 },
    units: squad(
      (index) => [index % 3, index % 2],
      (index) => ({ type: ["infantry", "heavyWalker", "apc"][index % 3] }),
    ),
  },
};

export const BATTLES = Object.entries(SETUPS).map(([rules, setup]) => [rules, createBattle(setup).battle]);
