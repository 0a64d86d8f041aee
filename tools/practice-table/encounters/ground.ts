import { COLUMNS, ROCKS, ROWS } from "../art/ground/relay-ridge";
import { CONST } from "../shared/constants";
import type { Data } from "../shared/data";
import { idOf, type Encounter } from "./encounter";

const SCENE = "Relay Ridge";
/** Where the map begins: a quarter of its size, in whole squares. */
const MAP = { x: 400, y: 300 };

type Row = [name: string, player: string | null, type: string, column: number, row: number, masteries: Data];

/** In initiative order. */
const ALLIES: Row[] = [
  ["Kestrel", "Alice", "heavyInfantry", 2, 6, { combat: 3 }],
  ["Mule", "Alice", "apc", 2, 6, { piloting: 1, engineering: 2 }],
  ["Longbow", "Bob", "artillery", 1, 8, { piloting: 2 }],
  ["Wisp", "Bob", "groundspeeder", 5, 3, { piloting: 3 }],
  ["Doc Imre", "Bob", "infantry", 6, 5, { combat: 1, medicine: 4 }],
  ["Militia", null, "infantry", 4, 8, {}],
];

const ENEMIES: Row[] = [
  ["Colossus", null, "heavyWalker", 7, 5, { piloting: 1 }],
  ["Ram", null, "tank", 8, 3, { piloting: 2 }],
  ["Squad 1", null, "infantry", 9, 6, { combat: 1 }],
  ["Squad 2", null, "infantry", 9, 6, { combat: 1 }],
  ["Strider", null, "walker", 10, 8, {}],
  ["Outrider", null, "speederBike", 11, 3, { piloting: 1 }],
  ["Bastion", null, "heavyTank", 12, 6, { engineering: 3 }],
];

const flags = (records: Record<string, object>): Data => ({
  "battle-zones": Object.fromEntries(Object.entries(records).map(([key, value]) => [key, JSON.stringify(value)])),
});

const pictureOf = (type: string): string =>
  `modules/battle-zones/templates/ground/tokens/${type.replace(/[A-Z]/, "-$&").toLowerCase()}.svg`;

function token(unit: Row): Data {
  const [name, player, type, column, row, masteries] = unit;
  return {
    _id: idOf(`t${name}`),
    name,
    x: MAP.x + column * 100,
    y: MAP.y + row * 100,
    texture: { src: pictureOf(type) },
    disposition: CONST.TOKEN_DISPOSITIONS[ALLIES.includes(unit) ? "FRIENDLY" : "HOSTILE"],
    displayName: CONST.TOKEN_DISPLAY_MODES.ALWAYS,
    ...(player && { actorId: idOf(name), actorLink: true }),
    flags: flags({ ground: { format: 1, type, masteries } }),
  };
}

function actors([name, player, type]: Row): Data[] {
  const ownership = { [idOf(player ?? "")]: CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER };
  return player ? [{ _id: idOf(name), name, type: "character", img: pictureOf(type), ownership }] : [];
}

const setup = {
  format: 1,
  enabled: true,
  rules: "ground",
  options: { ground: { turnOrder: "sides" } },
  layouts: { ground: { blocked: ROCKS, objectives: [{ name: "Hold the relay", goal: 3 }] } },
};

export const ground: Encounter = {
  id: "ground",
  title: "Ground Grid: the battle for Relay Ridge",
  description:
    "Thirteen units, a side at a time. As the GM, press Begin Combat, approve the declarations and accept the tokens where they stand.",
  system: { id: "practice", version: "1.0.0", title: "Practice" },
  users: [
    { _id: idOf("Gamemaster"), name: "Gamemaster", role: CONST.USER_ROLES.GAMEMASTER, color: "#e8a33d" },
    { _id: idOf("Alice"), name: "Alice", color: "#5fb4f0", character: idOf("Kestrel") },
    { _id: idOf("Bob"), name: "Bob", color: "#c88cf0", character: idOf("Wisp") },
  ],
  actors: ALLIES.flatMap(actors),
  scenes: [
    {
      _id: idOf(SCENE),
      name: SCENE,
      active: true,
      width: COLUMNS * 100,
      height: ROWS * 100,
      background: { src: "art/relay-ridge.svg" },
      backgroundColor: "#5f5240",
      grid: { size: 100, alpha: 0.1 },
      tokenVision: false,
      flags: flags({ setup }),
      tokens: [...ALLIES, ...ENEMIES].map(token),
    },
  ],
  combats: [
    {
      _id: idOf("Event"),
      active: true,
      combatants: [...ALLIES, ...ENEMIES].map(([name, player], index) => ({
        _id: idOf(`c${name}`),
        sceneId: idOf(SCENE),
        tokenId: idOf(`t${name}`),
        actorId: player && idOf(name),
        initiative: 20 - index,
      })),
    },
  ],
};
