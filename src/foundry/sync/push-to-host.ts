import { isActive } from "../../engine/battle";
import type { Fight } from "../combat/fight";
import type { Services } from "../combat/plugins";
import { Sequence } from "../core/async";
import { inBackground } from "../core/module";
import { enabledContext } from "../scene/setup";
import { isHidden, shownUnits } from "./combatants";
import { pushHeights } from "./host-view";

/** An update option that marks our own mirroring writes, so that they are not mirrored back. */
const ECHO = "battleZonesEcho";

const isEcho = (options: object): boolean => ECHO in options;

/** Hides or shows tokens, and then their rows in these combats, with one update for each scene and combat. */
async function writeHiding(wanted: ReadonlyMap<TokenDocument, boolean>, combats: readonly Combat[]): Promise<void> {
  const options: object = { [ECHO]: true };
  const changeTo = (
    document: Combatant | TokenDocument,
    token: TokenDocument | null,
  ): { _id: string | null; hidden: boolean }[] => {
    const hidden = (token && wanted.get(token)) ?? document.hidden;
    return hidden === document.hidden ? [] : [{ _id: document.id, hidden }];
  };
  for (const scene of new Set([...wanted.keys()].flatMap(({ parent }) => parent ?? []))) {
    const tokens = scene.tokens.contents.flatMap((token) => changeTo(token, token));
    if (tokens.length > 0) await scene.updateEmbeddedDocuments("Token", tokens, options);
  }
  for (const combat of combats) {
    const rows = combat.combatants.contents.flatMap((row) => changeTo(row, row.token));
    if (rows.length > 0) await combat.updateEmbeddedDocuments("Combatant", rows, options);
  }
}

/**
 * Keeps a token and its rows hidden or shown together, until a battle controls the token and `pushHiding` takes over.
 * Foundry hides each separately, which would leave an ambusher visible on the map or in the tracker.
 */
export function watchAmbushes(isInBattle: (token: TokenDocument) => boolean): void {
  const wanted = new Map<TokenDocument, boolean>();
  const writes = new Sequence();

  async function write(): Promise<void> {
    const due = new Map([...wanted].filter(([token]) => enabledContext(token.parent) && !isInBattle(token)));
    wanted.clear();
    if (due.size > 0) await writeHiding(due, game.combats.contents);
  }

  function want(token: TokenDocument | null, hidden: boolean): void {
    if (!token || game.users.activeGM !== game.user) return;
    wanted.set(token, hidden);
    inBackground(writes.add(write));
  }

  function hideHalfHidden({ token, hidden }: Combatant): void {
    if (token && token.hidden !== hidden && !wanted.has(token)) want(token, true);
  }

  const hideAllHalfHidden = (): void => game.combats.forEach(({ combatants }) => combatants.forEach(hideHalfHidden));

  Hooks.on("updateToken", (token, changes, options) => {
    if ("hidden" in changes && !isEcho(options)) want(token, token.hidden);
  });
  Hooks.on("updateCombatant", ({ token, hidden }, changes, options) => {
    if ("hidden" in changes && !isEcho(options)) want(token, hidden);
  });
  Hooks.on("createCombatant", hideHalfHidden);
  Hooks.on("createCombat", hideAllHalfHidden);
  // The scene may have been enabled just now.
  Hooks.on("updateScene", hideAllHalfHidden);
  hideAllHalfHidden();
}

/** A hidden unit is hidden both on the map and in the tracker. */
async function pushHiding(fight: Fight): Promise<void> {
  const followed = shownUnits(fight).filter(
    (shown) => shown.last.hidden === isHidden(shown) && shown.last.tokenHidden === shown.token.hidden,
  );
  await writeHiding(new Map(followed.map(({ token, unit }) => [token, unit.hidden])), [fight.combat]);
}

async function pushDefeats(fight: Fight): Promise<void> {
  const followed = shownUnits(fight).filter(({ last, combatants }) => last.defeated === combatants[0]?.isDefeated);
  const wronglyMarked = followed.filter(({ unit, last, combatants }) =>
    isActive(unit) ? combatants[0]?.defeated : !last.defeated && !last.spent,
  );
  const updates = wronglyMarked.flatMap(({ combatants, unit }) =>
    combatants.map(({ id }) => ({ _id: id, defeated: !isActive(unit) })),
  );
  if (updates.length > 0) await fight.combat.updateEmbeddedDocuments("Combatant", updates);
  // The tracker's Defeated button also adds a status to the actor. At 0 HP the game system manages that status.
  const risen = followed.filter(({ unit, last }) => isActive(unit) && last.defeated && !last.spent);
  for (const { token } of risen)
    await token.actor?.toggleStatusEffect(CONFIG.specialStatusEffects.DEFEATED, { active: false });
}

/**
 * Writes the battle's hiding, defeat and height to Foundry, as after an undo. Skips any value that a user has changed
 * and the battle has not followed yet.
 */
export async function pushToHost({ plugins, mover }: Services, fight: Fight): Promise<void> {
  await pushHiding(fight);
  await pushDefeats(fight);
  await pushHeights(mover, fight);
  for (const plugin of plugins.serving(fight.battle.rules)) await plugin.pushToHost?.(fight);
}
