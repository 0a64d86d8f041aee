import type { Traits } from "../engine/vocabulary";
import { layoutOf } from "../presentation/gridless/layout";
import type { Translate } from "../presentation/perspective";
import type { Link } from "../rules/gridless/board";
import type { SavedLayout } from "./saved-layouts";

// The layouts that come with the module. Boxes are in percent of the board, and keep clear of Away in its corner.

type Box = readonly [x: number, y: number, width: number, height: number];
type Place = readonly [name: string, box: Box, terrain?: Traits];
type Way<Id> = readonly [from: Id, to: Id, traits?: Partial<Link>];

const DOOR = { door: true, barrier: true, blocksSight: true };
const CLIMB = { barrier: true, exposes: true };
const GAP = { impassable: true };

const areasOf = (places: Readonly<Record<string, Place>>): object[] =>
  Object.entries(places).map(([id, [name, [x, y, width, height]]]) => ({ id, name, x, y, width, height }));

const terrainOf = (places: Readonly<Record<string, Place>>, prefix: string = ""): object[] =>
  Object.entries(places).flatMap(([id, [, , traits]]) => (traits ? [{ at: prefix + id, ...traits }] : []));

function zones<Id extends string>(
  name: string,
  places: Record<Id, Place>,
  ways: readonly Way<NoInfer<Id>>[],
): SavedLayout {
  const links = ways.map(([from, to, traits]) => ({ between: [from, to], ...traits }));
  const layout = { method: "zones", isMapless: true, zones: areasOf(places), links, terrain: terrainOf(places) };
  return { name, rules: "gridless", layout: layoutOf(layout) };
}

function landmarks(name: string, places: Record<string, Place>): SavedLayout {
  const layout = layoutOf({ method: "landmarks", landmarks: areasOf(places), terrain: terrainOf(places, "close:") });
  return { name, rules: "gridless", layout };
}

export const readyLayouts = (t: Translate): SavedLayout[] => [
  zones(
    t("library.tavern.name"),
    {
      street: [t("library.tavern.street"), [1, 2, 17, 82]],
      gallery: [t("library.tavern.gallery"), [18, 2, 54, 24], { cover: true, note: t("library.tavern.chandelier") }],
      room: [t("library.tavern.room"), [18, 26, 34, 58]],
      bar: [t("library.tavern.bar"), [52, 26, 20, 58], { cover: true }],
      kitchen: [t("library.tavern.kitchen"), [72, 2, 27, 46], { hazard: t("library.tavern.fire") }],
      cellar: [t("library.tavern.cellar"), [72, 48, 27, 36], { dark: true }],
    },
    [
      ["street", "room", DOOR],
      ["room", "gallery"],
      ["room", "bar", { barrier: true }],
      ["gallery", "bar", { oneWay: true }],
      ["bar", "kitchen"],
      ["kitchen", "cellar", DOOR],
    ],
  ),
  zones(
    t("library.ship.name"),
    {
      rigging: [t("library.ship.rigging"), [34, 2, 40, 23], { difficult: true }],
      cabin: [t("library.ship.cabin"), [1, 28, 17, 36]],
      aft: [t("library.ship.aft"), [18, 28, 22, 36], { cover: true }],
      waist: [t("library.ship.waist"), [40, 25, 32, 42]],
      fore: [t("library.ship.fore"), [72, 30, 27, 32]],
      hold: [t("library.ship.hold"), [22, 67, 36, 31], { dark: true, cover: true }],
      sea: [t("library.ship.sea"), [60, 67, 25, 31], { difficult: true, hazard: t("library.ship.cold") }],
    },
    [
      ["cabin", "aft", DOOR],
      ["aft", "waist"],
      ["waist", "fore"],
      ["waist", "rigging", CLIMB],
      ["waist", "hold"],
      ["waist", "sea", CLIMB],
      ["fore", "sea", { oneWay: true }],
    ],
  ),
  zones(
    t("library.crypt.name"),
    {
      stairs: [t("library.crypt.stairs"), [1, 33, 18, 30]],
      hall: [t("library.crypt.hall"), [19, 30, 32, 36], { cover: true }],
      bones: [t("library.crypt.bones"), [24, 2, 46, 28], { dark: true, difficult: true }],
      flooded: [t("library.crypt.flooded"), [24, 66, 46, 30], { difficult: true }],
      passage: [t("library.crypt.passage"), [51, 30, 22, 36], { hazard: t("library.crypt.darts") }],
      tomb: [t("library.crypt.tomb"), [73, 18, 26, 62], { dark: true, gmNote: t("library.crypt.lid") }],
    },
    [
      ["stairs", "hall"],
      ["hall", "bones", { obstructs: true }],
      ["hall", "flooded"],
      ["hall", "passage"],
      ["bones", "tomb", { barrier: true, blocksSight: true }],
      ["passage", "tomb", DOOR],
    ],
  ),
  zones(
    t("library.gorge.name"),
    {
      pines: [t("library.gorge.pines"), [1, 2, 29, 32], { cover: true }],
      west: [t("library.gorge.west"), [1, 34, 29, 46]],
      bridge: [t("library.gorge.bridge"), [30, 36, 40, 22], { note: t("library.gorge.ropes") }],
      rapids: [t("library.gorge.rapids"), [30, 64, 40, 33], { difficult: true, hazard: t("library.gorge.rocks") }],
      east: [t("library.gorge.east"), [70, 34, 29, 46]],
      tower: [t("library.gorge.tower"), [70, 2, 29, 32], { cover: true }],
    },
    [
      ["pines", "west"],
      ["west", "bridge", { exposes: true }],
      ["bridge", "east", { exposes: true }],
      ["bridge", "rapids", { oneWay: true }],
      ["west", "rapids", { barrier: true }],
      ["rapids", "east", { barrier: true }],
      ["east", "tower", { barrier: true }],
      ["pines", "tower", GAP],
    ],
  ),
  zones(
    t("library.gate.name"),
    {
      road: [t("library.gate.road"), [1, 2, 22, 82]],
      ditch: [t("library.gate.ditch"), [23, 2, 20, 42], { difficult: true }],
      ramp: [t("library.gate.ramp"), [23, 44, 20, 40]],
      wall: [t("library.gate.wall"), [43, 2, 24, 42], { cover: true }],
      arch: [t("library.gate.arch"), [43, 44, 24, 40], { hazard: t("library.gate.oil") }],
      yard: [t("library.gate.yard"), [67, 2, 32, 82]],
    },
    [
      ["road", "ditch"],
      ["road", "ramp"],
      ["ditch", "ramp"],
      ["ditch", "wall", CLIMB],
      ["ramp", "arch", { ...GAP, door: true }],
      ["arch", "yard"],
      ["wall", "yard"],
    ],
  ),
  landmarks(t("library.camp.name"), {
    wagon: [t("library.camp.wagon"), [2, 3, 29, 35], { cover: true }],
    fire: [t("library.camp.fire"), [35, 33, 29, 35], { hazard: t("library.camp.embers") }],
    thicket: [t("library.camp.thicket"), [68, 3, 29, 35], { dark: true, difficult: true }],
    stream: [t("library.camp.stream"), [2, 62, 29, 35], { difficult: true }],
  }),
];
