import type { Data } from "../shared/data";
import { idOf, type Encounter } from "./encounter";
import { goblinAmbush, withHarpy, type World } from "./goblin-ambush";

/** Where the ship's drawing begins. */
const [LEFT, TOP] = [600, 400];

function fight(layout: Data, scene: Data = {}): World {
  const options = { gridless: { extremePenalty: "disadvantage" } };
  const setup = { format: 1, enabled: true, rules: "gridless", options, layouts: { gridless: layout } };
  const ambush = goblinAmbush({ "battle-zones": { setup: JSON.stringify(setup) } });
  return { ...ambush, scenes: ambush.scenes?.map((data, index) => (index === 0 ? { ...data, ...scene } : data)) };
}

const card = (name: string, art: string, x: number, y: number): Data => ({
  id: art,
  name,
  image: `art/${art}.svg`,
  x,
  y,
  width: 29,
  height: 35,
});

const box = (left: number, top: number, right: number, bottom: number): number[] => [
  left,
  top,
  right,
  top,
  right,
  bottom,
  left,
  bottom,
];

const DECKS = {
  Cabin: box(60, 470, 470, 1090),
  "Aft deck": box(470, 470, 940, 1090),
  Waist: box(940, 470, 1650, 1090),
  Foredeck: [1650, 470, 2050, 540, 2370, 780, 2050, 1020, 1650, 1090],
  Rigging: box(880, 70, 1720, 440),
  Hold: box(800, 1120, 1500, 1530),
  Dock: box(1560, 1200, 2040, 1590),
};

const link = (a: keyof typeof DECKS, b: keyof typeof DECKS, traits: Data = {}): Data => ({
  between: [idOf(a), idOf(b)],
  ...traits,
});

export const gridless: Encounter[] = [
  {
    id: "circles",
    title: "Gridless circles: surrounded",
    description: "The party stands in the center, and the goblins choose where to close in from. Press Begin Combat.",
    ...fight({ method: "circles" }, { width: 2200, height: 2000 }),
  },
  {
    id: "landmarks",
    title: "Gridless landmarks: the wayside well",
    description: "Three cards with open ground between them. The GM can move them, or add more, in mid-fight.",
    ...fight({
      method: "landmarks",
      landmarks: [card("The old oak", "oak", 3, 4), card("The well", "well", 3, 60), card("The cart", "cart", 68, 4)],
    }),
  },
  {
    id: "zones",
    title: "Gridless zones: boarders!",
    description: "A ship in seven Regions, with a burning foredeck, a dark hold, a risky climb and a harpy overhead.",
    ...withHarpy(
      fight(
        {
          method: "zones",
          regions: Object.keys(DECKS).map(idOf),
          links: [
            link("Aft deck", "Cabin", { door: true, barrier: true, blocksSight: true }),
            link("Aft deck", "Waist"),
            link("Waist", "Foredeck"),
            link("Waist", "Rigging", { barrier: true, exposes: true }),
            link("Waist", "Hold", { oneWay: true }),
            link("Foredeck", "Dock", { impassable: true }),
          ],
          terrain: [
            { at: idOf("Foredeck"), hazard: "1d6 fire" },
            { at: idOf("Hold"), dark: true, gmNote: "Powder kegs behind the ladder" },
            { at: idOf("Aft deck"), cover: true, note: "Stacked crates" },
            { at: idOf("Dock"), difficult: true },
          ],
        },
        {
          name: "The Gull",
          background: { src: "art/ship.svg" },
          // With these the map begins at (600, 360), and the ship is 19 squares long.
          height: 1680,
          padding: 0.21,
          grid: { size: 120, alpha: 0 },
          tokenVision: false,
          regions: Object.entries(DECKS).map(([name, points]) => ({
            _id: idOf(name),
            name,
            shapes: [{ type: "polygon", points: points.map((value, index) => value + (index % 2 ? TOP : LEFT)) }],
          })),
        },
      ),
    ),
  },
];
