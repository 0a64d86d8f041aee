import { edgesFor, musterSquares, rectOf, type Post } from "../../presentation/ground/tokens";
import { sideNamed } from "../../presentation/sides";
import type { RosterUnit } from "../../rules/ground/roster-row";
import type { GroundBattle } from "../../rules/ground/state";
import { typesOf } from "../../rules/ground/stats";
import type { Recruit, RosterHost } from "../../screens/ground/roster";
import { MODULE_ID, t } from "../core/module";
import { entryLevelOf } from "../scene/levels";
import { boardFrameOf, contextOf } from "../scene/setup";
import { hostRows } from "../sync/host-view";
import { allOrNothing } from "../sync/made-tokens";
import type { Client } from "../ui/client";
import { memoryFlags, postsOf, tokenPicture } from "./memory";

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
function missingActors(
  units: readonly Recruit[],
  pictureOf: (unit: RosterUnit) => string | undefined,
): Actor.CreateData[] {
  const types = game.documentTypes.Actor.filter((type) => type !== "base");
  const wanted = new Map<string, Actor.CreateData>();
  for (const unit of units.filter((each) => !actorFor(each))) {
    const [user, img] = [game.users.get(unit.userId ?? ""), pictureOf(unit)];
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

/** The units that are in the combat already, whether or not it has begun. */
function postsOn({ plugins, warnings }: Client, scene: Scene, battle: GroundBattle): Post[] {
  const [combat, context] = [combatOn(scene), contextOf(scene)];
  const rows = combat ? hostRows(plugins, combat, context, battle) : [];
  const tokens = rows.map(({ id, isAlly }) => ({ id, side: isAlly ? "allies" : "enemies" }));
  return postsOf(warnings, context, battle, tokens);
}

/** Makes the actors, tokens and combatants. If a step fails, what the earlier ones made is deleted again. */
async function importRoster(
  client: Client,
  scene: Scene,
  battle: GroundBattle,
  units: readonly Recruit[],
): Promise<void> {
  const boardFrame = boardFrameOf(contextOf(scene));
  const posts = postsOn(client, scene, battle);
  const knownSides = [...new Set(posts.map(({ side }) => side))];
  const sideOf = (unit: RosterUnit): string => sideNamed(t, knownSides, unit.side);
  const sides = units.map(sideOf);
  const [squares, edges] = [musterSquares(battle, sides, posts), edgesFor(battle, sides, posts)];
  const pictureOf = (unit: RosterUnit): string | undefined => {
    const type = typesOf(battle).get(unit.type);
    return type && tokenPicture(type);
  };
  const tokenFor = async (unit: Recruit, index: number): Promise<TokenDocument.CreateData> => {
    const { name, type, masteries, combatMastery, hp, consent, player } = unit;
    const { x, y } = rectOf(boardFrame, squares[index] ?? [0, 0]);
    const actor = actorFor(unit);
    const base = (
      await actor?.getTokenDocument(actor.name === name ? {} : { texture: { src: pictureOf(unit) } })
    )?.toObject();
    const side = sideOf(unit);
    const disposition = CONST.TOKEN_DISPOSITIONS[player || side === "allies" ? "FRIENDLY" : "HOSTILE"];
    const token = { ...base, name, x, y, disposition, ...entryLevelOf(scene) };
    return foundry.utils.mergeObject(
      token,
      memoryFlags({ type, masteries, combatMastery, hp, consent, side, player, edge: edges.get(side) }),
    );
  };

  await allOrNothing(async (made) => {
    const actors = missingActors(units, pictureOf);
    if (actors.length > 0)
      made(await Actor.createDocuments(actors), actors.length, (ids) => Actor.deleteDocuments(ids));
    const tokens = await scene.createEmbeddedDocuments("Token", await Promise.all(units.map(tokenFor)));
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

export const rosterHost = (client: Client): RosterHost => ({
  ownersOf(isWanted) {
    const actors = game.actors.filter(({ name }) => isWanted(name));
    const owners = game.users.filter(
      (user) => !user.isGM && actors.some((actor) => actor.testUserPermission(user, "OWNER")),
    );
    return owners.map(({ id }) => id);
  },
  tokenNames: (sceneId) => game.scenes.get(sceneId)?.tokens.map(({ name }) => name) ?? [],
  async create({ id }, battle, units) {
    const scene = game.scenes.get(id);
    if (!scene) return { code: "controlGone" };
    try {
      await importRoster(client, scene, battle, units);
      return undefined;
    } catch (error) {
      console.warn(`${MODULE_ID} |`, error);
      return { code: "rosterNotSaved" };
    }
  },
});
