import { SHIP_SIDE } from "../art/gridless";
import type { Data } from "../shared/data";
import { idOf, type Encounter } from "./encounter";
import { goblinAmbush, withHarpy, type World } from "./goblin-ambush";

/** Where the ship's map begins, in x and in y: its padding, in whole squares. */
const CORNER = 600;

function fight(layout: Data, scene: Data = {}): World {
  const options = { gridless: { extremePenalty: "disadvantage" } };
  const setup = {
    format: 1,
    enabled: true,
    fitsUnits: true,
    rules: "gridless",
    options,
    layouts: { gridless: layout },
  };
  const ambush = goblinAmbush({ "battle-zones": { setup: JSON.stringify(setup) } });
  return { ...ambush, scenes: ambush.scenes?.map((data, index) => (index === 0 ? { ...data, ...scene } : data)) };
}

const card = (name: string, art: string, x: number, y: number): Data => ({
  id: art,
  name,
  image: `art/${art}.svg`,
  x,
  y,
  width: 45,
  height: 40,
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
  Cabin: box(10, 400, 290, 1120),
  "Aft deck": box(290, 400, 660, 1120),
  Waist: box(660, 400, 1160, 1120),
  Foredeck: [1160, 400, 1480, 480, 1610, 760, 1480, 1040, 1160, 1120],
  Rigging: box(560, 10, 1260, 350),
  Hold: box(380, 1180, 940, 1610),
  Dock: box(980, 1200, 1380, 1610),
};

/** The centres of the tokens on the ship's drawing: five adventurers, eight goblins and the harpy. */
// prettier-ignore
const CREW = [
  [1030, 660], [800, 880], [1030, 880], [480, 880], [480, 660],
  [1260, 580], [1260, 780], [1260, 980], [1080, 1340], [1280, 1340], [1080, 1500], [1280, 1500], [1440, 780], [1100, 200],
];

function aboard(world: World): World {
  const [scene, ...others] = world.scenes ?? [];
  const tokens = [scene?.tokens].flat().map((token, index) => {
    const [x = 0, y = 0] = CREW[index] ?? [];
    return { ...Object(token), x: CORNER + x - 60, y: CORNER + y - 60 };
  });
  return { ...world, scenes: [{ ...scene, tokens }, ...others] };
}

const link = (a: keyof typeof DECKS, b: keyof typeof DECKS, traits: Data = {}): Data => ({
  between: [idOf(a), idOf(b)],
  ...traits,
});

export const gridless: Encounter[] = [
  {
    id: "circles",
    title: "Gridless circles: surrounded",
    description: "The party stands in the center, and the goblins choose where to close in from. Press Begin Combat.",
    ...fight({ method: "circles" }),
  },
  {
    id: "landmarks",
    title: "Gridless landmarks: the wayside well",
    description: "Three cards with open ground between them. The GM can move them, or add more, in mid-fight.",
    ...fight({
      method: "landmarks",
      landmarks: [card("The old oak", "oak", 1, 1), card("The well", "well", 1, 52), card("The cart", "cart", 54, 1)],
    }),
  },
  {
    id: "zones",
    title: "Gridless zones: boarders!",
    description: "A ship in seven Regions, with a burning foredeck, a dark hold, a risky climb and a harpy overhead.",
    ...aboard(
      withHarpy(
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
            backgroundColor: "#1d4258",
            width: SHIP_SIDE,
            height: SHIP_SIDE,
            padding: 0.3,
            grid: { size: 120, alpha: 0 },
            tokenVision: false,
            regions: Object.entries(DECKS).map(([name, points]) => ({
              _id: idOf(name),
              name,
              shapes: [{ type: "polygon", points: points.map((value) => value + CORNER) }],
            })),
          },
        ),
      ),
    ),
  },
];
