import * as v from "valibot";
import { findUnit, isPresent, isSeating, type Battle } from "../../engine/battle";
import { idSchema } from "../../engine/schemas";
import { declarationOf, hasUnitType } from "../../presentation/ground/layout";
import { EDGES, edgesOf, entrySquare, type Post } from "../../presentation/ground/tokens";
import { centreOf } from "../../presentation/shapes";
import { masteriesSchema } from "../../rules/ground/enlist";
import { countsAsSchema, hpSchema, type GroundBattle } from "../../rules/ground/state";
import { typeOf } from "../../rules/ground/stats";
import { BUILT_IN_TYPES, type UnitType } from "../../rules/ground/unit-types";
import { isGround } from "../../rules/rule-sets";
import { playersOf } from "../combat/fight";
import { flagText, readFlag, type Flag } from "../core/flags";
import { asFlags, MODULE_ID, type Warnings } from "../core/module";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import type { GroundFight } from "./fight";

// A declaration is remembered on the token, and a player's also on their actor, for tokens yet to be made.

const memorySchema = v.object({
  type: v.optional(idSchema, "infantry"),
  masteries: v.pipe(
    v.optional(masteriesSchema, {}),
    v.transform((entries) => Object.fromEntries(entries)),
  ),
  combatMastery: v.optional(idSchema),
  hp: v.nullish(hpSchema, null),
  countsAs: v.optional(countsAsSchema, "vehicle"),
  loneRider: v.optional(v.boolean(), false),
  consent: v.optional(v.boolean(), false),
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

export const tokenPicture = (type: UnitType): string =>
  `${PICTURES}${BUILT_IN_TYPES.has(type.id) ? type.id.replace(/[A-Z]/, "-$&").toLowerCase() : CLASS_PICTURES[type.class]}.svg`;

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
    const src = tokenPicture(typeOf(battle, unit));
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
