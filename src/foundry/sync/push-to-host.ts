import { needsDefeatMark } from "../../authority/host-view";
import { isActive, type Battle } from "../../engine/battle";
import { listNames } from "../../presentation/perspective";
import { tokenCentres } from "../../presentation/scene-setup";
import type { Rect } from "../../presentation/shapes";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { Services } from "../combat/plugins";
import { Sequence } from "../core/async";
import { inBackground, notify, t } from "../core/module";
import { boardFrameOf, enabledContext } from "../scene/setup";
import { boxOf, isSameSpot, type TokenMover } from "../scene/tokens";
import { pushHeights } from "./host-view";
import { isHidden, shownUnits } from "./tracker";

/** Limits retries, since a teleporting Region or a snapping module would undo our move for ever. */
const MAX_TRIES = 5;

/** Where the battle wants each unit's token. A unit with no place yet stays where its token is. */
export function wantedBoxes(mover: TokenMover, fight: Fight): Map<string, Rect> {
  const boardFrame = boardFrameOf(fight);
  const boxes = new Map<string, Rect>();
  for (const { id } of fight.battle.units) {
    const token = fight.scene.tokens.get(id);
    if (token) boxes.set(id, mover.finalBoxOf(token));
  }
  for (const [id, { x, y }] of tokenCentres(fight.battle, boardFrame, boxes)) {
    const { width, height } = boxes.get(id) ?? { width: boardFrame.cell, height: boardFrame.cell };
    boxes.set(id, { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height });
  }
  return boxes;
}

/** Keeps one combat's tokens where its battle says. */
export class Placement {
  private battle: Battle | undefined;
  /** How often each token has been sent to each spot since the battle last changed. */
  private readonly tries = new Map<string, number>();
  private readonly reported = new Set<string>();

  constructor(
    private readonly mover: TokenMover,
    private readonly isOurs: (token: TokenDocument) => boolean,
  ) {}

  async placeTokens(fight: Fight): Promise<void> {
    if (fight.battle !== this.battle) this.tries.clear();
    this.battle = fight.battle;
    const misplaced = [...wantedBoxes(this.mover, fight)].flatMap(([id, spot]) => {
      const token = fight.scene.tokens.get(id);
      if (!token || isSameSpot(boxOf(token), spot) || !this.isOurs(token)) return [];
      const key = `${id} ${spot.x} ${spot.y}`;
      return [{ id, spot, key, tries: this.tries.get(key) ?? 0 }];
    });
    const givenUp = misplaced
      .filter(({ id, tries }) => tries >= MAX_TRIES && !this.reported.has(id))
      .map(({ id }) => id);
    for (const id of givenUp) this.reported.add(id);
    if (givenUp.length > 0)
      notify("warn", t("notice.tokenStrays", { units: listNames(perspectiveOf(fight), givenUp) }));
    const due = misplaced.filter(({ tries }) => tries < MAX_TRIES);
    await this.mover.move(fight.scene, new Map(due.map(({ id, spot }) => [id, spot])), true);
    for (const { key, tries } of due) this.tries.set(key, tries + 1);
  }
}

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
    isActive(unit) ? combatants[0]?.defeated : !last.defeated && needsDefeatMark(fight.battle, unit, last),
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
