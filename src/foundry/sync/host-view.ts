import type { HostRow, HostSnapshot, HostView } from "../../authority/host-view";
import { findUnit, isPresent, type Battle } from "../../engine/battle";
import { entryFields } from "../../presentation/scene-setup";
import { centreOf } from "../../presentation/shapes";
import type { Fight } from "../combat/fight";
import type { Plugins } from "../combat/plugins";
import type { CombatStore } from "../combat/store";
import { followedLayout } from "../scene/layouts";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import { isHidden, isLeftOut, rowsOf, type Row } from "./combatants";
import { unitNamer } from "./names";
import { trackerMoveOf } from "./tracker-move";

/** A player's token is often left at Foundry's default of hostile. */
function isAlly({ disposition, actor }: TokenDocument): boolean {
  return disposition === CONST.TOKEN_DISPOSITIONS.FRIENDLY || !!actor?.hasPlayerOwner;
}

function snapshotNow(plugins: Plugins, { setup }: SetupContext, row: Row): HostSnapshot {
  const { token, combatant } = row;
  const spentBy = plugins.serving(setup.rules).find((plugin) => plugin.isSpent?.(token));
  return {
    home: { x: token._source.x, y: token._source.y },
    listed: true,
    row: combatant.id ?? undefined,
    hidden: isHidden(row),
    tokenHidden: token.hidden,
    defeated: combatant.isDefeated,
    spent: spentBy !== undefined,
    hp: spentBy?.hitPointsOf?.(token),
  };
}

function recruitFields(plugins: Plugins, context: SetupContext, token: TokenDocument, battle: Battle | null): object {
  return {
    ...entryFields(battle, boardFrameOf(context), centreOf(boxOf(token))),
    ...plugins.gather(context.setup.rules, (plugin) => plugin.recruit?.(context, token, battle)),
  };
}

/** The tracker's rows as plain data. `battle` is null when it is about to begin. */
export function hostRows(plugins: Plugins, combat: Combat, context: SetupContext, battle: Battle | null): HostRow[] {
  const rows = [...rowsOf(combat, context.scene).values()];
  const nameOf = unitNamer(rows, battle);
  return rows.map((row) => {
    const { id, token, combatant } = row;
    const unit = battle && findUnit(battle, id);
    return {
      id,
      name: nameOf(row),
      initiative: combatant.initiative ?? null,
      snapshot: snapshotNow(plugins, context, row),
      isAlly: isAlly(token),
      skippedWhenDown:
        (combatant.isDefeated && !!combat.settings.skipDefeated) ||
        (context.setup.skipDownNpcs && !token.actor?.hasPlayerOwner),
      recruit: unit && isPresent(unit) ? undefined : recruitFields(plugins, context, token, battle),
    };
  });
}

function turnsOf({ combat, scene }: Fight): NonNullable<HostView["turns"]> {
  const rows = rowsOf(combat, scene);
  const combatants = combat.turns.filter((combatant) => !isLeftOut(rows, combatant));
  return combatants.map(({ tokenId, initiative }) => ({ unit: tokenId ?? "", initiative: initiative ?? null }));
}

export function hostView(plugins: Plugins, store: CombatStore, fight: Fight, countsCasualties: boolean): HostView {
  const { combat, battle } = fight;
  return {
    rows: hostRows(plugins, combat, fight, battle),
    turns: turnsOf(fight),
    // A void save may have moved the tracker, and is mended first.
    trackerMove: store.fence.isSpoiled ? undefined : trackerMoveOf(fight),
    ...followedLayout(fight),
    countsCasualties,
  };
}
