import type { GroundBattle } from "../../rules/ground/state";
import type { Recruit, RosterHost } from "../../screens/ground/roster";
import { logWarning, t } from "../core/module";
import { entryLevelOf } from "../scene/levels";
import { contextOf } from "../scene/setup";
import { hostRows } from "../sync/host-view";
import { allOrNothing } from "../sync/made-tokens";
import type { Client } from "../ui/client";
import { memoryFlags, postsOf, tokenPicture } from "./tokens";

/** A player's unit takes only an actor that they already own. NPCs with no actor of their own name share one. */
function actorFor({ name, userId = "" }: Recruit): Actor.Stored | undefined {
  const user = game.users.get(userId);
  const named = (wanted: string): Actor.Stored | undefined =>
    game.actors.find(
      (actor) => actor.name === wanted && (user ? actor.testUserPermission(user, "OWNER") : !actor.hasPlayerOwner),
    );
  return named(name) ?? (user ? undefined : named(t("ground.npcActor")));
}

/** Players control a token through its actor, and some game systems let no token fight without one. */
function missingActors(battle: GroundBattle, units: readonly Recruit[]): Actor.CreateData[] {
  const types = game.documentTypes.Actor.filter((type) => type !== "base");
  const wanted = new Map<string, Actor.CreateData>();
  for (const unit of units.filter((each) => !actorFor(each))) {
    const [user, img] = [game.users.get(unit.userId ?? ""), tokenPicture(battle, unit.type)];
    const type =
      types.find((each) => (user ? /^(character|player|hero|pc)$/i : /^npc$/i).test(each)) ?? types[0] ?? "base";
    const name = user ? unit.name : t("ground.npcActor");
    const ownership = user ? { [user.id]: CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER } : {};
    wanted.set(`${user?.id} ${name}`, {
      name,
      type,
      img,
      ownership,
      prototypeToken: { actorLink: !!user, texture: { src: img } },
    });
  }
  return [...wanted.values()];
}

const combatOn = (scene: Scene): Combat.Stored | undefined =>
  game.combats.find((each) => each.scene === scene || each.combatants.some(({ sceneId }) => sceneId === scene.id));

async function tokenFor(scene: Scene, battle: GroundBattle, unit: Recruit): Promise<TokenDocument.CreateData> {
  const { name, type, masteries, combatMastery, hp, consent, side, player, edge, box } = unit;
  const actor = actorFor(unit);
  const look = actor?.name === name ? {} : { texture: { src: tokenPicture(battle, type) } };
  const base = (await actor?.getTokenDocument(look))?.toObject();
  const disposition = CONST.TOKEN_DISPOSITIONS[player || side === "allies" ? "FRIENDLY" : "HOSTILE"];
  const token = { ...base, name, x: box.x, y: box.y, disposition, ...entryLevelOf(scene) };
  const memory = { type, masteries, combatMastery, hp, consent, side, player, edge };
  return foundry.utils.mergeObject(token, memoryFlags(memory));
}

/** Makes the actors, tokens and combatants. If a step fails, what the earlier ones made is deleted again. */
async function importRoster(scene: Scene, battle: GroundBattle, units: readonly Recruit[]): Promise<void> {
  await allOrNothing(async (made) => {
    const actors = missingActors(battle, units);
    if (actors.length > 0)
      made(await Actor.createDocuments(actors), actors.length, (ids) => Actor.deleteDocuments(ids));
    const wanted = await Promise.all(units.map((unit) => tokenFor(scene, battle, unit)));
    const tokens = await scene.createEmbeddedDocuments("Token", wanted);
    const tokenIds = made(tokens, units.length, (ids) => scene.deleteEmbeddedDocuments("Token", ids));
    const combatants = tokenIds.map((tokenId) => ({
      tokenId,
      sceneId: scene.id,
      actorId: scene.tokens.get(tokenId)?.actorId,
    }));
    const combat = combatOn(scene);
    if (combat)
      made(await combat.createEmbeddedDocuments("Combatant", combatants), units.length, (ids) =>
        combat.deleteEmbeddedDocuments("Combatant", ids),
      );
    else
      made(await Combat.createDocuments([{ scene: scene.id, active: true, combatants }]), 1, (ids) =>
        Combat.deleteDocuments(ids),
      );
  });
}

export const rosterHost = ({ plugins, warnings }: Client): RosterHost => ({
  ownersOf(isWanted) {
    const actors = game.actors.filter(({ name }) => isWanted(name));
    const owners = game.users.filter(
      (user) => !user.isGM && actors.some((actor) => actor.testUserPermission(user, "OWNER")),
    );
    return owners.map(({ id }) => id);
  },
  tokenNames: (sceneId) => game.scenes.get(sceneId)?.tokens.map(({ name }) => name) ?? [],
  /** The units that are in the combat already, whether or not it has begun. */
  postsOn(sceneId, battle) {
    const scene = game.scenes.get(sceneId);
    const combat = scene && combatOn(scene);
    if (!combat) return [];
    const context = contextOf(scene);
    const rows = hostRows(plugins, combat, context, battle);
    const tokens = rows.map(({ id, isAlly }) => ({ id, side: isAlly ? "allies" : "enemies" }));
    return postsOf(warnings, context, battle, tokens);
  },
  async create({ id }, battle, units) {
    const scene = game.scenes.get(id);
    if (!scene) return { code: "controlGone" };
    try {
      await importRoster(scene, battle, units);
      return undefined;
    } catch (error) {
      logWarning(error);
      return { code: "rosterNotSaved" };
    }
  },
});
