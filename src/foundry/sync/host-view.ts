import type { Counting, HostRow, HostSnapshot, HostView } from "../../authority/host-view";
import { findUnit, takesTurns, type Battle } from "../../engine/battle";
import { layoutCommands } from "../../presentation/gridless/following";
import { entryFields } from "../../presentation/scene-setup";
import { centreOf } from "../../presentation/shapes";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { Plugins } from "../combat/plugins";
import type { CombatStore } from "../combat/store";
import { isScratch } from "../core/flags";
import { recordsOf } from "../core/module";
import { mountsOn } from "../neighbours/rideable";
import { fightOnScene } from "../scene/layouts";
import { homeOf } from "../scene/levels";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import { isHidden, isLeftOut, objectName, objectsIn, rowsOf, unitNamer } from "./combatants";
import { heightFacts, type Progress } from "./elevation";
import { trackerMoveOf } from "./tracker";

/** A player's token is often left at Foundry's default of hostile. */
export function isAlly({ disposition, actor }: Pick<TokenDocument, "disposition" | "actor">): boolean {
  return disposition === CONST.TOKEN_DISPOSITIONS.FRIENDLY || !!actor?.hasPlayerOwner;
}

/** The snapshot fields that come from the token, and not from its row. */
function snapshotNow(
  plugins: Plugins,
  { setup }: SetupContext,
  token: TokenDocument,
  progress: Progress,
): HostSnapshot {
  const serving = plugins.serving(setup.rules);
  const flies = serving.some((plugin) => plugin.flies?.(token));
  return {
    home: homeOf(token),
    listed: false,
    hidden: token.hidden,
    tokenHidden: token.hidden,
    defeated: false,
    spent: serving.some((plugin) => plugin.isSpent?.(token)),
    ...plugins.gather(setup.rules, (plugin) => plugin.hitPointsOf?.(token)),
    flies,
    ...(setup.followsElevation && heightFacts(token, flies, progress)),
  };
}

function recruitFields(plugins: Plugins, context: SetupContext, token: TokenDocument, battle: Battle | null): object {
  return {
    ...entryFields(battle, boardFrameOf(context), centreOf(boxOf(token))),
    ...plugins.gather(context.setup.rules, (plugin) => plugin.recruit?.(context, token, battle)),
  };
}

/** The tracker's rows as plain data, and after them the battle's objects. `battle` is null when it is about to begin. */
export function hostRows(
  plugins: Plugins,
  combat: Combat,
  context: SetupContext,
  battle: Battle | null,
  step: number = 0,
): HostRow[] {
  const progress = { battle, records: recordsOf(combat), step };
  const byToken = rowsOf(combat, context.scene);
  const rows = [...byToken.values()];
  const nameOf = unitNamer(rows, battle);
  const mounts = mountsOn(context.scene);
  const listed = rows.map((row): HostRow => {
    const { id, token, combatant } = row;
    const unit = battle && findUnit(battle, id);
    return {
      id,
      name: nameOf(row),
      initiative: combatant.initiative ?? null,
      snapshot: {
        ...snapshotNow(plugins, context, token, progress),
        // Rideable lifts a rider to its saddle, which is not flight.
        ...(mounts.has(id) && { raised: undefined }),
        listed: true,
        row: combatant.id ?? undefined,
        hidden: isHidden(row),
        defeated: combatant.isDefeated,
      },
      isAlly: isAlly(token),
      carrier: mounts.get(id) ?? null,
      conditions: plugins.first(context.setup.rules, (plugin) => plugin.conditionsOf?.(token)),
      actor: token.actorLink ? (token.actorId ?? undefined) : undefined,
      skippedWhenDown:
        (combatant.isDefeated && !!combat.settings.skipDefeated) ||
        (context.setup.skipDownNpcs && !token.actor?.hasPlayerOwner),
      recruit: unit && takesTurns(unit) ? undefined : recruitFields(plugins, context, token, battle),
    };
  });
  const objects = (battle ? objectsIn(battle, context.scene, byToken) : []).map((token): HostRow => {
    const snapshot = snapshotNow(plugins, context, token, progress);
    return { id: token.id ?? "", name: objectName(token), initiative: null, snapshot, isAlly: false };
  });
  return [...listed, ...objects];
}

function turnsOf({ combat, scene }: Fight): NonNullable<HostView["turns"]> {
  const rows = rowsOf(combat, scene);
  const combatants = combat.turns.filter((combatant) => !isLeftOut(rows, combatant));
  return combatants.map(({ tokenId, initiative }) => ({ unit: tokenId ?? "", initiative: initiative ?? null }));
}

export function hostView(plugins: Plugins, store: CombatStore, fight: Fight, counting: Counting): HostView {
  const { combat, battle, keeper } = fight;
  // Ignore the tracker until a stale save, which may have moved it, is repaired.
  const move = store.fence.hasStaleSave ? undefined : trackerMoveOf(fight);
  return {
    rows: hostRows(plugins, combat, fight, battle, fight.ledger.head.steps.next),
    turns: turnsOf(fight),
    // If the game system hands out the turns, it checks who may take one, so the move has no author to judge.
    trackerMove: move && !keeper ? { ...move, by: store.authors.ofMove(fight) } : move,
    authorOf: (unitId, fact) => store.authors.of(fight, unitId, fact),
    ...layoutCommands(fightOnScene(fight), boardFrameOf(fight).layout),
    ...counting,
    selfSeating: fight.setup.selfSeating ? perspectiveOf(fight) : undefined,
    isDeserted:
      !fight.scene.active &&
      !isScratch(fight.combat) &&
      !game.users.some(({ active, viewedScene }) => active && viewedScene === fight.scene.id),
  };
}
