import { firstRecords, hasLedger } from "../../authority/ledger";
import type { Participant } from "../../authority/permission";
import { followHost } from "../../authority/saves";
import type { Battle } from "../../engine/battle";
import type { Result } from "../../engine/result";
import { wordProblem } from "../../presentation/wording";
import { createBattle } from "../../rules";
import type { SetupContext } from "../extensions";
import { battlefieldOf, fightOf, perspectiveOf, type Fight } from "../fights";
import { notify, t } from "../module";
import { isSpoiled, savedRecords } from "../net/fence";
import { battleSetup } from "../scenes";
import { commit, write } from "./commit";
import { namesOf } from "./names";
import { firstNotes, recruitOf, rowsOf } from "./roll-call";
import { followTracker, skipDefeated } from "./tracker";
import {
  admitArrivals,
  dropDeparted,
  followCasualties,
  followHiding,
  followOrderAndNames,
  followScene,
  type Step,
} from "./upkeep";

const reported = new Set<string>();

export function openingBattle(combat: Combat, field: SetupContext): Result<{ battle: Battle }> {
  const rows = [...rowsOf(combat, field.scene).values()];
  const names = namesOf(rows, null);
  return createBattle(
    battleSetup(
      field,
      rows.map((row) => recruitOf(field, row, names.get(row.id), null)),
    ),
  );
}

/** False if the save fails. The panel says why, if the battle cannot begin. */
async function begin(combat: Combat.Stored, field: SetupContext): Promise<boolean> {
  const rows = [...rowsOf(combat, field.scene).values()];
  const opening = openingBattle(combat, field);
  if (!opening.ok || rows.length === 0) return true;
  const notes = { ...firstNotes(savedRecords(combat), rows), scene: JSON.stringify(field.scene.id), tracker: "" };
  return write(combat, { ...firstRecords(opening.battle), ...notes });
}

async function take(fight: Fight, { commands, undoable = false, notes = {}, position }: Step): Promise<boolean> {
  if (commands.length === 0) return write(fight.combat, notes, position?.(fight.battle));
  const sender: Participant = { id: game.user.id, name: t("log.tracker"), isGM: true, owns: () => true };
  const save = followHost(fight.ledger, { id: foundry.utils.randomID(), sender }, commands, undoable);
  if (save.ok) return commit(fight, save, { notes, position: position?.(save.battle) });
  const reason = wordProblem(perspectiveOf(fight), save.error);
  if (!reported.has(reason)) notify("warn", t("notice.cannotFollow", { reason }));
  reported.add(reason);
  return true;
}

/**
 * Brings the battle in step with the tracker and the scene, beginning it if need be, and says whether all was saved.
 * It looks at how things stand and not at what happened, so it makes good whatever was missed while no GM was online.
 */
export async function catchUp(combat: Combat.Stored, withCasualties: boolean): Promise<boolean> {
  if (isSpoiled(combat)) await write(combat, {});
  const field = battlefieldOf(combat);
  if (field && !hasLedger(savedRecords(combat)) && !(await begin(combat, field))) return false;
  const casualties = withCasualties ? [followCasualties] : [];
  for (const look of [
    followScene,
    admitArrivals,
    dropDeparted,
    followOrderAndNames,
    followHiding,
    ...casualties,
    followTracker,
    skipDefeated,
  ]) {
    const fight = fightOf(combat);
    const step = fight && look(fight);
    if (fight && step && !(await take(fight, step))) return false;
  }
  return !isSpoiled(combat);
}
