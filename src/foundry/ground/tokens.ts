import * as v from "valibot";
import { findUnit, isPresent, isSeating, type Battle } from "../../engine/battle";
import { flagSchema, idSchema } from "../../engine/schemas";
import { hasUnitType } from "../../presentation/ground/layout";
import { EDGES, edgesOf, entrySquare, type Post } from "../../presentation/ground/tokens";
import { groupBy } from "../../presentation/group-by";
import { centreOf } from "../../presentation/shapes";
import { isGround } from "../../rules";
import { declarationOf, rememberedEntries } from "../../rules/ground/enlist";
import type { GroundBattle, GroundUnit } from "../../rules/ground/state";
import { BUILT_IN_TYPES } from "../../rules/ground/unit-types";
import { commandsToGive, NPC } from "../../screens/ground/declarations";
import { allPlayers } from "../apps/screen-window";
import { playersOf, type Fight } from "../combat/fight";
import { flagText, readFlag, type Flag } from "../core/flags";
import { asFlags, MODULE_ID, type Warnings } from "../core/module";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import type { Client } from "../ui/client";

interface GroundFight extends Fight {
  readonly battle: GroundBattle;
}

export function asGround(fight: Fight | undefined): GroundFight | undefined {
  return fight && isGround(fight.battle) ? { ...fight, battle: fight.battle } : undefined;
}

// A declaration is remembered on the token, and a player's also on their actor, for tokens yet to be made.

const memorySchema = v.object({
  ...rememberedEntries,
  consent: flagSchema,
  /** These three are stored on the token only, never on its actor. `player` is for a roster's player who has no user. */
  side: v.optional(idSchema),
  player: v.optional(idSchema),
  /** Where its side deployed, and so where reinforcements enter. */
  edge: v.optional(v.picklist(EDGES)),
});

type Memory = v.InferOutput<typeof memorySchema>;

const PICTURES = `modules/${MODULE_ID}/templates/ground/tokens/`;
const CLASS_PICTURES = {
  infantry: "infantry",
  vehicle: "tank",
  subcapital: "ship",
  corvette: "ship",
  frigate: "ship",
  capital: "ship",
};

export function tokenPicture(battle: GroundBattle, type: string): string {
  const ownClass = !BUILT_IN_TYPES.has(type) && battle.unitTypes.find(({ id }) => id === type)?.class;
  return `${PICTURES}${ownClass ? CLASS_PICTURES[ownClass] : type.replace(/[A-Z]/, "-$&").toLowerCase()}.svg`;
}

export const memoryFlags = (memory: object): object => asFlags({ ground: flagText(memory) });

function readMemory(warnings: Warnings, document: TokenDocument | Actor | null): Flag<Memory> {
  return readFlag(memorySchema, document, "ground", warnings);
}

function memoryOf(warnings: Warnings, token: TokenDocument): Memory {
  const stored = readMemory(warnings, token).value ?? readMemory(warnings, token.baseActor ?? null).value;
  return stored ?? v.parse(memorySchema, {});
}

const playerOf = ({ parent: scene, id }: TokenDocument): string | undefined =>
  scene ? playersOf({ scene }, id ?? "")[0]?.id : undefined;

export function recruit(
  warnings: Warnings,
  context: SetupContext,
  token: TokenDocument,
  battle: Battle | null,
): object {
  const { side, edge, ...memory } = memoryOf(warnings, token);
  const isKnown = hasUnitType(battle && isGround(battle) ? battle : null, context.setup.layouts.ground, memory.type);
  const player = playerOf(token) ?? memory.player;
  return {
    ...memory,
    ...(side && { side }),
    ...(!isKnown && { type: "infantry" }),
    player,
    approved: !player,
  };
}

/** Where these tokens stand. The `side` given counts only for one that has no unit, and remembers none. */
export function postsOf(
  warnings: Warnings,
  context: SetupContext,
  battle: GroundBattle,
  tokens: readonly { id: string; side: string }[],
): Post[] {
  const boardFrame = boardFrameOf(context);
  return tokens.flatMap(({ id, side: usualSide }) => {
    const [token, unit] = [context.scene.tokens.get(id), findUnit(battle, id)];
    if (!token) return [];
    const memory = memoryOf(warnings, token);
    const side = unit?.side ?? memory.side ?? usualSide;
    const at = unit?.at ?? entrySquare(battle, boardFrame, centreOf(boxOf(token)));
    const edge = !isSeating(battle) && side === memory.side ? memory.edge : undefined;
    return [{ side, at, hidden: unit?.hidden ?? token.hidden, edge }];
  });
}

/** Remembers the declarations, and keeps the module's own token pictures true to each unit's type. */
export async function remember(warnings: Warnings, fight: GroundFight): Promise<void> {
  const { scene, battle } = fight;
  const present = battle.units.filter(isPresent);
  const edges = edgesOf(battle, isSeating(battle) ? postsOf(warnings, fight, battle, present) : []);
  const differs = (a: Memory | undefined, b: Memory): boolean =>
    JSON.stringify(a) !== JSON.stringify(v.parse(memorySchema, b));
  const tokens: TokenDocument.UpdateData[] = [];
  const actors = new Map<Actor, Memory>();
  for (const unit of present) {
    const token = scene.tokens.get(unit.id);
    if (!token) continue;
    const src = tokenPicture(battle, unit.type);
    const isStale = token.texture.src?.startsWith(PICTURES) && token.texture.src !== src;
    // The last approval starts round 1 in the same save. A solo after that has ejected, and was not declared so.
    const isDeclared = unit.approved && (battle.round === 0 || (battle.round === 1 && unit.type !== "solo"));
    const known = memoryOf(warnings, token);
    const { side, player, edge, ...declaration } = {
      ...known,
      ...(isDeclared && declarationOf(unit)),
      consent: unit.consent,
    };
    const ownEdge = edges.get(unit.side) ?? (isDeclared && side !== undefined && side !== unit.side ? undefined : edge);
    const guest = game.users.has(unit.player ?? "") ? player : (unit.player ?? undefined);
    const memory = { ...declaration, side: isDeclared ? unit.side : side, player: guest, edge: ownEdge };
    const isNew = differs(known, memory) && !readMemory(warnings, token).unreadable;
    if (isStale || isNew)
      tokens.push({ _id: token.id, ...(isStale && { texture: { src } }), ...(isNew && memoryFlags(memory)) });
    // A roster's player who has no user may share the NPCs' actor, which must not hand on their consent.
    if (unit.player && token.baseActor && (token.actorLink || playerOf(token)))
      actors.set(token.baseActor, declaration);
  }
  const changed = [...actors].filter(([actor, memory]) => {
    const { value, unreadable } = readMemory(warnings, actor);
    return !unreadable && differs(value, memory);
  });
  if (tokens.length > 0) await scene.updateEmbeddedDocuments("Token", tokens);
  if (changed.length > 0)
    await Actor.updateDocuments(changed.map(([{ id }, memory]) => ({ _id: id, ...memoryFlags(memory) })));
}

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
