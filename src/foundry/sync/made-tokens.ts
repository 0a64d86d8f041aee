import { textAt } from "../../authority/records";
import { findUnit, type Battle } from "../../engine/battle";
import { centreOf, contains, type Point, type Rect } from "../../presentation/shapes";
import { Sequence, within } from "../core/async";
import { asFlags, logWarning, notify, recordsOf, t } from "../core/module";
import { entryLevelOf } from "../scene/levels";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import { isAlly } from "./host-view";

// The tokens that the module makes for tracker rows that have an actor and no token.

type Created = <Made extends { id: string | null }>(
  documents: Made[] | undefined,
  wanted: number,
  remove: (ids: string[]) => Promise<unknown>,
) => string[];

/** `work` reports each batch that it creates. If it fails, or a batch is short, they are all deleted again. */
export async function allOrNothing(work: (made: Created) => Promise<unknown>): Promise<void> {
  const undo: (() => Promise<unknown>)[] = [];
  try {
    await work((documents = [], wanted, remove) => {
      const ids = documents.flatMap(({ id }) => id ?? []);
      undo.unshift(() => remove(ids));
      // A vetoed creation does not throw.
      if (ids.length < wanted) throw new Error(`Only ${ids.length} of ${wanted} documents were created`);
      return ids;
    });
  } catch (error) {
    for (const step of undo) await step();
    throw error;
  }
}

/**
 * The rows that wait for a token, by its id: that of a linked actor's token on the scene, or else the row's own.
 * A further row for a linked actor that is in the fight, such as one for its lair, stays a reminder.
 */
export function waitingRows(combat: Combat, scene: Scene, battle?: Battle): Map<string, Combatant> {
  const waiting = new Map<string, Combatant>();
  const actorsIn = new Set(combat.turns.flatMap(({ tokenId, actorId }) => (tokenId ? actorId : [])));
  for (const row of combat.turns) {
    const actor = !row.tokenId && row.actor;
    if (!actor) continue;
    const isLinked = actor.prototypeToken.actorLink;
    const own = isLinked ? scene.tokens.find(({ actorId, actorLink }) => actorLink && actorId === actor.id) : undefined;
    if (isLinked && (actorsIn.has(actor.id) || (battle && findUnit(battle, own?.id ?? "")))) continue;
    actorsIn.add(actor.id);
    waiting.set(own?.id ?? row.id ?? "", row);
  }
  return waiting;
}

/** Gives free squares in columns from the board's edges inwards: for allies from the nearer edge, for foes the other. */
function musterer(field: SetupContext): (isAllied: boolean, squares: number) => Point {
  const { frame, cell } = boardFrameOf(field);
  // A gap in the column would give away a hidden token.
  const tokens = field.scene.tokens.filter(({ hidden }) => !hidden);
  const taken: Rect[] = tokens.map(boxOf);
  const ally = tokens.find(isAlly);
  const alliesAreLeft = !ally || boxOf(ally).x < centreOf(frame).x;
  return (isAllied, squares) => {
    const size = Math.ceil(squares) * cell;
    const rows = Math.max(1, Math.floor(frame.height / size));
    const spotAt = (index: number): Rect => {
      const depth = Math.floor(index / rows) * size;
      const x = frame.x + (isAllied === alliesAreLeft ? depth : frame.width - size - depth);
      return { x: Math.round(x), y: Math.round(frame.y + (index % rows) * size), width: size, height: size };
    };
    const spots = Array.from({ length: rows * Math.floor(frame.width / size) }, (_, index) => spotAt(index));
    const isFree = (spot: Rect): boolean =>
      !taken.some((box) => contains(box, centreOf(spot)) || contains(spot, centreOf(box)));
    const spot = spots.find(isFree) ?? spotAt(0);
    taken.push(spot);
    return { x: spot.x, y: spot.y };
  };
}

/** A mark names its own token and scene, so that a copy that the GM pastes does not count as ours. */
const markOf = (scene: Scene, id: string | null, combatId: string = ""): string => `${scene.id} ${id} ${combatId}`;

async function makeTokens(combat: Combat.Stored, field: SetupContext, rows: [string, Combatant][]): Promise<void> {
  const { scene } = field;
  const spotFor = musterer(field);
  const tokens: TokenDocument.CreateData[] = [];
  // One at a time, since the first may have to look up a wildcard's pictures.
  for (const [_id, { actor, hidden }] of rows) {
    if (!actor || scene.tokens.has(_id)) continue;
    const base = (await actor.getTokenDocument()).toObject();
    const spot = spotFor(isAlly({ disposition: base.disposition, actor }), Math.max(base.width, base.height));
    // Foundry would append the same number to every name of a batch. The module numbers namesakes itself.
    const name = actor.prototypeToken.name || actor.name;
    const token = { ...base, ...spot, ...entryLevelOf(scene), _id, name, hidden };
    tokens.push(foundry.utils.mergeObject(token, asFlags({ made: markOf(scene, _id, combat.id) })));
  }
  await allOrNothing(async (made) => {
    const created = await scene.createEmbeddedDocuments("Token", tokens, { keepId: true });
    made(created, tokens.length, (ids) => scene.deleteEmbeddedDocuments("Token", ids));
    const updates = rows.map(([tokenId, { id }]) => ({ _id: id, tokenId, sceneId: scene.id }));
    await combat.updateEmbeddedDocuments("Combatant", updates);
    if (rows.some(([, { tokenId }]) => !tokenId)) throw new Error("A row did not take its token");
  });
}

const making = new Sequence();
/** These are not tried again, since deleting their tokens is itself a change that would set off the next try. */
const failed = new WeakSet<Combatant>();

/** Gives each waiting row a token. If that fails, the GM is told, and the fight goes on without those rows. */
export function giveTokens(combat: Combat.Stored, field: SetupContext, battle?: Battle): Promise<void> {
  return making.add(async () => {
    const rows = [...waitingRows(combat, field.scene, battle)].filter(([, row]) => !failed.has(row));
    if (rows.length === 0) return;
    await within(makeTokens(combat, field, rows)).catch((error: unknown) => {
      logWarning(error);
      for (const [, row] of rows) failed.add(row);
      notify("warn", t("notice.noTokens", { names: [...new Set(rows.map(([, { name }]) => name))].join(", ") }));
    });
  });
}

/** The ids of the tokens that the module made, for that combat or any, and that no tracker lists any more. */
export function spareTokens(scene: Scene, combatId?: string): string[] {
  const listed = new Set(game.combats.contents.flatMap(({ combatants }) => combatants.map(({ tokenId }) => tokenId)));
  const isOurs = (token: TokenDocument): boolean =>
    textAt(recordsOf(token), "made").startsWith(markOf(scene, token.id, combatId));
  return scene.tokens.contents.flatMap((token) => (isOurs(token) && !listed.has(token.id) ? (token.id ?? []) : []));
}

export const removeSpareTokens = (scene: Scene, combatId?: string): Promise<unknown> =>
  scene.deleteEmbeddedDocuments("Token", spareTokens(scene, combatId));

/** They are the GM's own from now on. */
export function keepSpareTokens(scene: Scene): Promise<unknown> {
  const updates = spareTokens(scene).map((_id): object => ({ _id, ...asFlags({ made: "" }) }));
  return scene.updateEmbeddedDocuments("Token", updates);
}
