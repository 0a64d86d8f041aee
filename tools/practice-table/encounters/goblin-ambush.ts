import { CONST } from "../shared/constants";
import type { Data } from "../shared/data";
import { idOf, type Encounter } from "./encounter";

const { FRIENDLY, HOSTILE } = CONST.TOKEN_DISPOSITIONS;
const NAMEPLATE = { displayName: CONST.TOKEN_DISPLAY_MODES.ALWAYS };
const SCENE = "Forest Road";
/** Where the map begins: a quarter of its size, in whole squares. */
const MAP = { x: 600, y: 400 };

export const USERS: Data[] = [
  { _id: idOf("Gamemaster"), name: "Gamemaster", role: CONST.USER_ROLES.GAMEMASTER, color: "#e8a33d" },
  { _id: idOf("Alice"), name: "Alice", color: "#5fb4f0", character: idOf("Brenna") },
  { _id: idOf("Bob"), name: "Bob", color: "#c88cf0", character: idOf("Pip") },
];

const ADVENTURERS = [
  { name: "Brenna", art: "fighter", player: "Alice", hp: 28, initiative: 17, column: 8, row: 7 },
  { name: "Oswin", art: "cleric", player: "Alice", hp: 22, initiative: 8, column: 6, row: 9 },
  { name: "Ysolde", art: "wizard", player: "Alice", hp: 14, initiative: 12, column: 4, row: 8 },
  { name: "Pip", art: "rogue", player: "Bob", hp: 18, initiative: 20, column: 8, row: 10 },
  { name: "Tamsin", art: "ranger", player: "Bob", hp: 21, initiative: 15, column: 6, row: 6 },
];

// prettier-ignore
const GOBLINS = ([[14, 6, 18], [14, 9, 16], [16, 4, 14], [16, 7, 11], [16, 11, 10], [18, 6, 7], [18, 9, 5], [20, 8, 3]] as const)
  .map(([column, row, initiative], index) => ({ name: `Goblin ${index + 1}`, column, row, initiative }));

const FRIEND = { actorLink: true, disposition: FRIENDLY, ...NAMEPLATE };
const FOE = { actorLink: false, disposition: HOSTILE, ...NAMEPLATE };

export type World = Omit<Encounter, "id" | "title" | "description">;

function actor(name: string, type: string, art: string, hp: number, token: Data): Data {
  const img = `art/${art}.svg`;
  const system = { attributes: { hp: { value: hp, max: hp } } };
  return { _id: idOf(name), name, type, img, system, prototypeToken: { name, texture: { src: img }, ...token } };
}

function token({ name, column, row }: { name: string; column: number; row: number }, art: string, rest: Data): Data {
  const position = { x: MAP.x + column * 100, y: MAP.y + row * 100 };
  return { _id: idOf(`t${name}`), name, ...position, texture: { src: `art/${art}.svg` }, ...rest };
}

/** Five adventurers and eight goblins on a forest road, in a combat that has not begun. */
export function goblinAmbush(sceneFlags: Data): World {
  const size = { width: 2400, height: 1600, padding: 0.25, tokenVision: false };
  const tokens = [
    ...ADVENTURERS.map((hero) => token(hero, hero.art, { ...FRIEND, actorId: idOf(hero.name) })),
    ...GOBLINS.map((goblin) => token(goblin, "goblin", { ...FOE, actorId: idOf("Goblin") })),
  ];
  const combatants = [...ADVENTURERS, ...GOBLINS].map(({ name, initiative }, index) => ({
    _id: idOf(`c${name}`),
    sceneId: idOf(SCENE),
    tokenId: tokens[index]?._id,
    actorId: tokens[index]?.actorId,
    initiative,
  }));
  return {
    system: { id: "practice", version: "1.0.0", title: "Practice" },
    users: USERS,
    actors: [
      ...ADVENTURERS.map(({ name, art, hp, player }) => ({
        ...actor(name, "character", art, hp, FRIEND),
        ownership: { [idOf(player)]: CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER },
      })),
      actor("Goblin", "npc", "goblin", 7, FOE),
    ],
    scenes: [
      {
        _id: idOf(SCENE),
        name: SCENE,
        active: true,
        ...size,
        background: { src: "art/forest-road.svg" },
        backgroundColor: "#2c4428",
        grid: { size: 100, alpha: 0.12 },
        flags: sceneFlags,
        tokens,
      },
      { _id: idOf("Empty Field"), name: "Empty Field", ...size, backgroundColor: "#4b5540" },
    ],
    combats: [{ _id: idOf("Ambush"), active: true, combatants }],
  };
}

/** Adds a harpy to the fight. It flies and its token is three grid spaces up, and so it begins aloft. */
export function withHarpy(world: World): World {
  const actorId = idOf("Harpy");
  const harpy = token({ name: "Harpy", column: 12, row: 2 }, "harpy", { ...FOE, actorId, elevation: 15 });
  const row = { _id: idOf("cHarpy"), sceneId: idOf(SCENE), tokenId: harpy._id, actorId, initiative: 9 };
  const wings = { _id: idOf("Wings"), name: "Flying", statuses: ["fly"] };
  const addTo = ([first = {}, ...rest]: Data[] = [], field: string, entry: Data): Data[] => [
    { ...first, [field]: [first[field], entry].flat() },
    ...rest,
  ];
  return {
    ...world,
    actors: [...(world.actors ?? []), { ...actor("Harpy", "npc", "harpy", 18, FOE), effects: [wings] }],
    scenes: addTo(world.scenes, "tokens", harpy),
    combats: addTo(world.combats, "combatants", row),
  };
}
