import type { Icon } from "../art/item-icons";
import type { Data } from "../shared/data";
import { idOf, type Encounter } from "./encounter";
import { goblinAmbush } from "./goblin-ambush";
import { lines } from "./lines";
import { DND5E_STAND_IN } from "./systems-stand-in";

function item(name: string, type: string, icon: Icon, system: Data, activity: Data): Data {
  const img = `art/${icon}.svg`;
  return { _id: idOf(name), name, type, img, system: { ...system, activities: { main: activity } } };
}

function weapon(name: string, category: string, ...properties: string[]): Data {
  const activity = { type: "attack", activation: { type: "action" } };
  return item(
    name,
    "weapon",
    category.endsWith("R") ? "bow" : "blade",
    { type: { value: category }, properties },
    activity,
  );
}

function spell(
  name: string,
  level: number,
  icon: Icon,
  reach: number | string,
  { area = 0, takes = "action", type = "utility" } = {},
): Data {
  const range = typeof reach === "number" ? { value: String(reach), units: "ft" } : { units: reach };
  const target = { template: area ? { type: "sphere", size: String(area), units: "ft" } : {} };
  return item(name, "spell", icon, { level, range, target, activation: { type: takes } }, { type });
}

const feature = (name: string, icon: Icon, takes: string): Data =>
  item(name, "feat", icon, {}, { type: "utility", activation: { type: takes }, range: { units: "self" } });

const DAGGER = weapon("Dagger", "simpleM", "thr");

const ITEMS: Record<string, Data[]> = {
  Brenna: [
    weapon("Longsword", "martialM"),
    weapon("Javelin", "simpleM", "thr"),
    feature("Deep Breath", "heart", "bonus"),
  ],
  Oswin: [
    weapon("Mace", "simpleM"),
    spell("Searing Light", 0, "flame", 60, { type: "save" }),
    spell("Mending Hands", 1, "heart", "touch", { type: "heal" }),
    spell("Word of Comfort", 1, "heart", 60, { type: "heal", takes: "bonus" }),
  ],
  Ysolde: [
    DAGGER,
    spell("Ember", 0, "flame", 120, { type: "attack" }),
    spell("Jolt", 0, "star", "touch", { type: "attack" }),
    spell("Fan of Flame", 1, "flame", "self", { type: "save", area: 15 }),
    spell("Sudden Ward", 1, "star", "self", { takes: "reaction" }),
    spell("Drowse", 1, "star", 90, { type: "save", area: 20 }),
    spell("Three Rays", 2, "flame", 120, { type: "attack" }),
    spell("Sidestep", 2, "star", "self", { takes: "bonus" }),
    spell("Firestorm", 3, "flame", 150, { type: "save", area: 20 }),
    spell("Unravel", 3, "star", 60, { takes: "reaction" }),
    spell("Far Whisper", 3, "star", "spec"),
  ],
  Pip: [weapon("Rapier", "martialM"), DAGGER, weapon("Shortbow", "simpleR")],
  Tamsin: [weapon("Longbow", "martialR"), weapon("Shortsword", "martialM")],
  Goblin: [weapon("Scimitar", "martialM"), weapon("Shortbow", "simpleR")],
};

const SETUP = { format: 3, enabled: true, fitsUnits: true, rules: "lines", skipDownNpcs: false };

export const systems: Encounter = {
  ...lines,
  id: "systems",
  title: "Battle-Grid with weapons and spells",
  description: "The same ambush, with items as buttons. A small stand-in plays the part of dnd5e.",
  system: DND5E_STAND_IN,
  // Unlike the ambush's own setup, this one is of a format that takes the game system's extras.
  scenes: goblinAmbush({ "battle-zones": { setup: JSON.stringify(SETUP) } }).scenes,
  actors: (lines.actors ?? []).map((actor) => ({ ...actor, items: ITEMS[String(actor.name)] ?? [] })),
};
