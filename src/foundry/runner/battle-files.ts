import { exportBattle, importBattle, MAX_FILE_MEGABYTES, type BattleFile } from "../../authority/battle-file";
import type { HostRow, HostSnapshot, Snapshots } from "../../authority/host-view";
import { discardLedger, FRESH_START } from "../../authority/ledger";
import { idsOf, takesTurns, type Battle } from "../../engine/battle";
import { refuse, type Result } from "../../engine/result";
import { snapshotChanges, snapshotOf } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { askToConfirm, logWarning, MODULE_ID, notify, recordsOf, t } from "../core/module";
import { setupOf } from "../scene/setup";
import { write } from "../sync/commit";
import { hostRows } from "../sync/host-view";
import { positionOfTurn, rowsOf } from "../sync/tracker";
import type { Combats } from "./combats";

export function saveToFile(document: Combat): void {
  const warn = (): void => notify("warn", t("notice.exportShortened", { limit: MAX_FILE_MEGABYTES }));
  foundry.utils.saveDataToFile(
    exportBattle(recordsOf(document), warn),
    "application/json",
    `${MODULE_ID}-${document.id}.json`,
  );
}

export async function startAfresh(store: CombatStore): Promise<void> {
  if (!(await askToConfirm(t("panel.afreshQuestion")))) return;
  if (await store.lease.secure(true)) await store.enqueue(() => write(store, FRESH_START));
}

/** Writes the imported battle's rows and initiatives to the tracker first, since the battle follows its order. */
async function restoreTracker(combat: Combat.Stored, scene: Scene, battle: Battle): Promise<void> {
  const rows = rowsOf(combat, scene);
  const units = battle.units.filter(({ id }) => scene.tokens.has(id));
  const turns = units.flatMap((unit) =>
    [unit.initiative, ...(unit.alsoActsAt ?? [])].map((initiative, nth) => {
      return { unit, initiative, combatant: rows.get(unit.id)?.combatants[nth] };
    }),
  );
  const missing = turns.filter(({ unit, combatant }) => takesTurns(unit) && !combatant);
  const added = missing.map(({ unit: { id, hidden }, initiative }) => ({
    tokenId: id,
    sceneId: scene.id,
    actorId: scene.tokens.get(id)?.actorId,
    initiative,
    hidden,
  }));
  const updated = turns.flatMap(({ combatant, initiative }) => (combatant ? [{ _id: combatant.id, initiative }] : []));
  if (added.length > 0) await combat.createEmbeddedDocuments("Combatant", added);
  if (updated.length > 0) await combat.updateEmbeddedDocuments("Combatant", updated);
}

/**
 * Snapshots the current tokens, so that their differences from the file are not taken for edits. A unit whose token was
 * deleted keeps the file's snapshot, so the reconciler then removes it.
 */
function restoredSnapshots(rows: readonly HostRow[], { ledger, filed }: BattleFile): Snapshots {
  const snapshots = new Map<string, HostSnapshot>();
  for (const { id } of ledger.battle.units) {
    const snapshot = snapshotOf(filed, id);
    if (snapshot) snapshots.set(id, snapshot);
  }
  for (const { id, snapshot } of rows) snapshots.set(id, { ...snapshot, home: (snapshots.get(id) ?? snapshot).home });
  return snapshots;
}

async function restore(store: CombatStore, scene: Scene, file: BattleFile): Promise<boolean> {
  const { combat, services } = store;
  const { battle } = file.ledger;
  if (!(await store.lease.secure(true))) return false;
  return store.enqueue(async () => {
    await restoreTracker(combat, scene, battle);
    const rows = hostRows(
      services.plugins,
      combat,
      { scene, setup: { ...setupOf(scene), rules: battle.rules } },
      battle,
    );
    const snapshots = snapshotChanges(restoredSnapshots(rows, file));
    const position = positionOfTurn({ combat, scene }, battle) ?? { round: Math.max(1, battle.round), turn: 0 };
    const changes = { ...file.changes, ...snapshots, scene: JSON.stringify(scene.id) };
    return write(store, { ...discardLedger(store.records), ...changes }, position);
  });
}

/** Replaces the scene's battle with a file's, in a new combat if none is running. A refused file changes nothing. */
export async function loadBattle(
  { combats }: { combats: Combats },
  scene: Scene,
  text: string,
): Promise<Result<object>> {
  const imported = importBattle(text);
  if (!imported.ok) return imported;
  const { battle } = imported.ledger;
  if (!idsOf(battle.units).some((id) => scene.tokens.has(id))) return refuse({ code: "fileOtherScene" });

  const [running] = combats.runnersOn(scene);
  if (running && !(await askToConfirm(t("setup.importQuestion")))) return refuse({ code: "cancelled" });
  try {
    const combat = running?.store.combat ?? (await Combat.create({ scene: scene.id, active: true }));
    if (combat && (await restore(combats.runnerOf(combat).store, scene, imported))) return { ok: true };
  } catch (error) {
    logWarning(error);
  }
  return refuse({ code: "saveFailed" });
}
