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
export function goblinAmbush(
  sceneFlags: Data,
  unrolled: string[] = [],
): Omit<Encounter, "id" | "title" | "description"> {
  const friend = { actorLink: true, disposition: FRIENDLY, ...NAMEPLATE };
  const foe = { actorLink: false, disposition: HOSTILE, ...NAMEPLATE };
  const size = { width: 2400, height: 1600, padding: 0.25, tokenVision: false };
  const tokens = [
    ...ADVENTURERS.map((hero) => token(hero, hero.art, { ...friend, actorId: idOf(hero.name) })),
    ...GOBLINS.map((goblin) => token(goblin, "goblin", { ...foe, actorId: idOf("Goblin") })),
  ];
  const combatants = [...ADVENTURERS, ...GOBLINS].map(({ name, initiative }, index) => ({
    _id: idOf(`c${name}`),
    sceneId: idOf(SCENE),
    tokenId: tokens[index]?._id,
    actorId: tokens[index]?.actorId,
    initiative: unrolled.includes(name) ? null : initiative,
  }));
  return {
    system: { id: "practice", version: "1.0.0", title: "Practice" },
    users: USERS,
    actors: [
      ...ADVENTURERS.map(({ name, art, hp, player }) => ({
        ...actor(name, "character", art, hp, friend),
        ownership: { [idOf(player)]: CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER },
      })),
      actor("Goblin", "npc", "goblin", 7, foe),
    ],
    scenes: [
      {
        _id: idOf(SCENE),
        name: SCENE,
        active: true,
        ...size,
        background: { src: "art/forest-road.svg" },
        grid: { size: 100, alpha: 0.12 },
        flags: sceneFlags,
        tokens,
      },
      { _id: idOf("Empty Field"), name: "Empty Field", ...size, backgroundColor: "#4b5540" },
    ],
    combats: [{ _id: idOf("Ambush"), active: true, combatants }],
  };
}
