import { asFlags, MODULE_ID, t } from "../module";

/** Documents to try things on. Battle Zones is not enabled on the scene, and nobody is shown it. */
export interface Scratch {
  readonly scene: Scene.Stored;
  readonly tokens: TokenDocument[];
  readonly combat: Combat.Stored;
}

/** Marks what `sweep` deletes. Foundry may change the data that it is given, so each document gets its own. */
export const scratchMark = (): object => asFlags({ scratch: "true" });

export async function createScratch(): Promise<Scratch> {
  const name = t("selfCheck.title");
  // Some systems admit no token without an actor to a combat. An unlinked token cannot change its actor.
  const actorId = game.actors.find(({ type }) => /^(npc|character|player)$/i.test(type))?.id;
  const scene = await Scene.create({
    name,
    active: false,
    navigation: false,
    width: 1000,
    height: 1000,
    padding: 0.2,
    grid: { type: CONST.GRID_TYPES.SQUARE, size: 100 },
    ...scratchMark(),
  });
  const data = [300, 500].map((x) => ({ name, actorId, actorLink: false, x, y: 300 }));
  const tokens = await scene?.createEmbeddedDocuments("Token", data);
  const combat = scene && (await Combat.create({ scene: scene.id, ...scratchMark() }));
  if (!combat || !tokens?.[1]) throw new Error(t("selfCheck.vetoed"));
  return { scene, tokens, combat };
}

const leftovers = (): (Combat | Scene | ChatMessage)[] =>
  [...game.combats, ...game.scenes, ...game.messages].filter(({ flags }) =>
    foundry.utils.getProperty(flags, `${MODULE_ID}.scratch`),
  );

/** Deletes what any self-check has made, even one that a reload cut short. Says whether all of it is gone. */
export async function sweep(): Promise<boolean> {
  for (const document of leftovers()) await document.delete().catch(console.warn);
  return leftovers().length === 0;
}
