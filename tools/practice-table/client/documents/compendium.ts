import { itemOf } from "../../game/items";
import { GAME_ID } from "../../game/rules";
import type { Data } from "../../shared/data";
import { completeSource } from "../../shared/schema";
import { session } from "../session";
import { strict } from "../strict";
import { Collection } from "./collection";
import type { ClientDocument } from "./instances";
import { construct, fromUuidSync } from "./registry";

const PACK = "world.bestiary";
const LOADING_TIME = 50;

function creature(name: string, art: string, hp: number, weapon: string, token: Data = {}): Data & { name: string } {
  const img = `art/${art}.svg`;
  const items = [itemOf(weapon, { reach: "melee", bonus: 4, damage: "1d6+2", heals: false })];
  const system = { attributes: { hp: { value: hp, max: hp } }, defence: 12 };
  const prototypeToken = { name, texture: { src: img }, ...token };
  return { _id: name.replaceAll(" ", "").padEnd(16, "p"), name, img, system, items, prototypeToken };
}

const CREATURES = [
  creature("Bandit", "stranger", 11, "Club", { randomImg: true, appendNumber: true, texture: { src: "art/r*.svg" } }),
  creature("Goblin", "goblin", 7, "Scimitar"),
  creature("Goblin King", "goblin", 30, "Sceptre", { actorLink: true, width: 2, height: 2 }),
];

/** An index has no system data and no prototype token. */
const index = new Collection<{ _id: string; uuid: string; name: string; img: string; type: string }>();
for (const { _id, name, img } of CREATURES) {
  const uuid = `Compendium.${PACK}.Actor.${String(_id)}`;
  index.set(String(_id), strict("index entry", { _id: String(_id), uuid, name, img: String(img), type: "npc" }));
}

export const bestiary = strict("CompendiumCollection", {
  collection: PACK,
  documentName: "Actor",
  title: "Bestiary",
  visible: true,
  index,
  getIndex: async () => index,
});

export const packs = new Collection<typeof bestiary & { name?: string }>();
packs.set(PACK, bestiary);

/** A compendium's document takes a while to load, and is not in the world. */
export async function fromUuid(uuid: string | null): Promise<ClientDocument | null> {
  if (!uuid?.startsWith("Compendium.")) return fromUuidSync(uuid);
  await new Promise((resume) => setTimeout(resume, LOADING_TIME));
  const data = CREATURES.find(({ _id }) => index.get(String(_id))?.uuid === uuid);
  if (!data) return null;
  const source = completeSource("Actor", { ...data, ...(session().system.id !== GAME_ID && { items: [] }) });
  return Object.defineProperties(construct("Actor", source, null), { uuid: { value: uuid }, pack: { value: PACK } });
}

export function fromCompendium(document: ClientDocument): Data {
  const { _id, ...data } = document.toObject();
  return { ...data, _stats: { compendiumSource: document.uuid } };
}
