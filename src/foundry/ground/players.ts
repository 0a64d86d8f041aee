import * as v from "valibot";
import { isPresent } from "../../engine/battle";
import { idSchema } from "../../engine/schemas";
import { groupBy } from "../../presentation/group-by";
import type { GroundUnit } from "../../rules/ground/state";
import { commandsToGive, NPC } from "../../screens/ground/players";
import { allPlayers } from "../apps/screen-window";
import { playersOf, type Fight } from "../combat/fight";
import { flagText, readFlag } from "../core/flags";
import { asFlags, type Warnings } from "../core/module";
import type { Client } from "../ui/client";
import { asGround, type GroundFight } from "./fight";

// A unit's player controls its token. The GM may change either, and the other follows.

/** On a token whose player the GM has changed: who was last given control of it, and in which combat. */
const handedSchema = v.object({ combat: v.string(), player: v.nullable(idSchema) });
const handedFlags = ({ combat }: GroundFight, { player }: GroundUnit): object =>
  asFlags({ handed: flagText({ combat: combat.id, player }) });

/** From now on, control of these units' tokens follows their players, through undo and redo too. */
export async function watchPlayers(anyFight: Fight, ids: readonly string[]): Promise<void> {
  const fight = asGround(anyFight);
  if (!fight) return;
  const units = fight.battle.units.filter(({ id }) => ids.includes(id) && fight.scene.tokens.has(id));
  await fight.scene.updateEmbeddedDocuments(
    "Token",
    units.map((unit) => ({ _id: unit.id, ...handedFlags(fight, unit) })),
  );
}

/** Players control a token through its actor. Other tokens may share an unlinked one, so the token gets a copy. */
async function handOver(token: TokenDocument, from: string | null, to: string | null): Promise<void> {
  const { NONE, OWNER } = CONST.DOCUMENT_OWNERSHIP_LEVELS;
  const levels = [[from, NONE] as const, [to, OWNER] as const].filter(([id]) => game.users.has(id ?? ""));
  const [ownership, { actor }] = [Object.fromEntries(levels), token];
  if (levels.length === 0) return;
  if (actor && token.actorLink) return void (await actor.update({ ownership }));
  const type = game.documentTypes.Actor.find((each) => each !== "base") ?? "base";
  const copy = await Actor.create({ type, ...actor?.toObject(), _id: null, name: token.name, ownership });
  if (!copy) return;
  await token.update({ actorId: copy.id, actorLink: true });
  await token.combatant?.update({ actorId: copy.id });
}

/** Whether the token's owners are as the unit's player would have them. */
function agrees(fight: GroundFight, unit: GroundUnit): boolean {
  const owners = playersOf(fight, unit.id).map(({ id }) => id);
  return game.users.has(unit.player ?? "") ? owners.includes(unit.player ?? "") : owners.length === 0;
}

/** The GM has changed who controls some tokens, with Foundry's own controls. Their units follow. */
export async function followOwners(client: Client, isChanged: (token: TokenDocument) => boolean): Promise<void> {
  for (const fight of client.combats.allRunners().flatMap(({ store }) => asGround(store.fight()) ?? [])) {
    const changed = fight.battle.units.filter((unit) => {
      const token = fight.scene.tokens.get(unit.id);
      return token && isPresent(unit) && isChanged(token) && !agrees(fight, unit);
    });
    for (const [pick, units] of groupBy(changed, ({ id }) => playersOf(fight, id)[0]?.id ?? NPC))
      for (const command of commandsToGive(allPlayers(), units, pick)) await client.send(fight, command);
  }
}

export async function handOverTokens(warnings: Warnings, fight: GroundFight): Promise<void> {
  for (const unit of fight.battle.units.filter(isPresent)) {
    const token = fight.scene.tokens.get(unit.id);
    const handed = token && readFlag(handedSchema, token, "handed", warnings).value;
    if (!token || handed?.combat !== fight.combat.id || handed.player === unit.player) continue;
    const isByHand = agrees(fight, unit) && !playersOf(fight, unit.id).some(({ id }) => id === handed.player);
    if (!isByHand) await handOver(token, handed.player, unit.player);
    await token.update(handedFlags(fight, unit));
  }
}
