import { asFlags, recordsOf } from "../core/module";
import { listening, settle, until } from "./observe";
import { addCombat, addToken, REGION_HOOK, type Scratch } from "./scratch";
import type { Findings, Trials } from "./trial";

/** Runs a trial on a started combat that is no battle, with a token at each height just right of the wall. */
async function withCombat(
  scratch: Scratch,
  heights: readonly number[],
  trial: (combat: Combat.Stored, tokens: TokenDocument.Stored[]) => Promise<Findings>,
): Promise<Findings> {
  const tokens: TokenDocument.Stored[] = [];
  for (const y of heights) tokens.push(await addToken(scratch, { x: 700, y }));
  const combat = await addCombat(scratch.scene, tokens);
  try {
    await combat.update({ round: 1, turn: 0 });
    await settle();
    return await trial(combat, tokens);
  } finally {
    await combat.delete();
  }
}

async function passTurns(combat: Combat.Stored): Promise<Findings> {
  const started: Combatant[] = [];
  Object.assign(combat, { _onStartTurn: async (combatant: Combatant) => void started.push(combatant) });
  const startedBy = async (move: () => unknown): Promise<string> => {
    await move();
    await settle();
    return started
      .splice(0)
      .map((combatant) => combat.turns.indexOf(combatant))
      .join();
  };
  const addFlags = (document: Combat, changes: object): void => {
    if (document === combat) foundry.utils.mergeObject(changes, asFlags({ added: "1" }));
  };
  const noEvents: object = { direction: 1, turnEvents: false };

  const stepped = await startedBy(() => listening("preUpdateCombat", addFlags, () => combat.nextTurn()));
  const jumped = await startedBy(() => combat.update({ round: 2, turn: 0 }, { direction: 1 }));
  const silenced = await startedBy(() => combat.update({ turn: 2 }, noEvents));
  return { needed: [stepped === "1", recordsOf(combat).added, silenced === ""], believed: [jumped === "2,0"] };
}

const isDrawn = (action: string): boolean =>
  foundry.utils.getProperty(CONFIG.Token.movement.actions, `${action}.visualize`) !== false;

async function crossRegion({ client, scene }: Scratch, [sent, walker]: TokenDocument.Stored[]): Promise<Findings> {
  if (!sent || !walker) return undefined;
  const entered = new Set<TokenDocument>();
  const cross = async (): Promise<void> => {
    await client.mover.move(scene, new Map([[sent.id, { x: 1000, y: sent._source.y }]]), true);
    // A plain walk shows that the Region can be set off at all.
    await walker.move({ x: 1000, y: walker._source.y }, { animate: false });
    await until(() => entered.has(walker));
  };
  await listening(REGION_HOOK, (token) => void entered.add(token), cross);
  return {
    needed: [
      CONFIG.Token.movement.actions.displace?.teleport,
      !isDrawn("displace"),
      sent._source.x === 1000,
      !entered.has(sent),
      // The first waypoint may be only where the token stood.
      !sent.movementHistory.slice(1).some(({ action }) => isDrawn(action)),
    ],
    believed: [entered.has(walker)],
  };
}

export const COMBAT_HABITS: Trials = {
  // Foundry runs turn events on one GM's tab only.
  turnEvents: (scratch) =>
    game.users.activeGM === game.user ? withCombat(scratch, [400, 500, 600], passTurns) : undefined,

  ownMoves: (scratch) => withCombat(scratch, [800, 900], (_combat, tokens) => crossRegion(scratch, tokens)),
};
