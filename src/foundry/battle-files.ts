import {
  exportBattle,
  importBattle,
  MAX_FILE_BYTES,
  MAX_FILE_MEGABYTES,
  type BattleFile,
} from "../authority/battle-file";
import { FRESH_START } from "../authority/ledger";
import type { Changes, Records } from "../authority/records";
import { idsOf, isPresent, type Battle } from "../engine/battle";
import { refuse, type Result } from "../engine/result";
import { actingUnits } from "../engine/turns";
import type { SetupContext } from "./extensions";
import { combatsOn } from "./fights";
import { MODULE_ID, recordsOf } from "./module";
import { secureLease } from "./net/lease";
import { enqueue } from "./net/queue";
import { setupOf } from "./scenes";
import { write } from "./sync/commit";
import { firstNotes, isSpent, noteChange, noteOf, rowsOf } from "./sync/roll-call";

export function saveToFile(document: Combat | Scene): void {
  foundry.utils.saveDataToFile(
    exportBattle(recordsOf(document)),
    "application/json",
    `${MODULE_ID}-${document.id}.json`,
  );
}

export async function startAfresh(combat: Combat.Stored): Promise<void> {
  if (await secureLease(combat, true)) await enqueue(combat, () => write(combat, FRESH_START));
}

/** The tracker owns the order, so it is given the battle's before the battle is stored. */
async function restoreTracker(combat: Combat.Stored, scene: Scene, battle: Battle): Promise<void> {
  const rows = rowsOf(combat, scene);
  const units = battle.units.filter(({ id }) => scene.tokens.has(id));
  const missing = units.filter((unit) => isPresent(unit) && !rows.has(unit.id));
  const added = missing.map(({ id, initiative, hidden }) => ({
    tokenId: id,
    sceneId: scene.id,
    actorId: scene.tokens.get(id)?.actorId,
    initiative,
    hidden,
  }));
  const updated = units.flatMap(({ id, initiative }) =>
    [rows.get(id) ?? []].flat().map(({ combatant }) => ({ _id: combatant.id, initiative })),
  );
  if (added.length > 0) await combat.createEmbeddedDocuments("Combatant", added);
  if (updated.length > 0) await combat.updateEmbeddedDocuments("Combatant", updated);
}

/**
 * Foundry's facts are noted as they now stand, so that the file's battle prevails over them. A unit whose token has
 * been deleted keeps the file's note, and so is seen to have left.
 */
function restoredNotes(combat: Combat, field: SetupContext, { units }: Battle, filed: Records): Changes {
  const rows = [...rowsOf(combat, field.scene).values()];
  const absent = units.map(({ id }) => {
    const note = noteOf(filed, id);
    return note && noteChange(id, note);
  });
  const present = firstNotes(filed, rows, (row) => ({
    defeated: row.combatant.isDefeated,
    spent: isSpent(field, row),
  }));
  return Object.assign({}, ...absent, present);
}

async function restore(scene: Scene, running: Combat.Stored | undefined, file: BattleFile): Promise<boolean> {
  const { battle } = file.ledger;
  const combat = running ?? (await Combat.create({ scene: scene.id, active: true }));
  if (!combat || !(await secureLease(combat, true))) return false;
  return enqueue(combat, async () => {
    await restoreTracker(combat, scene, battle);
    const acting = actingUnits(battle)[0]?.id;
    const turn = combat.turns.findIndex(({ tokenId }) => tokenId === acting);
    const field = { scene, setup: { ...setupOf(scene), rules: battle.rules } };
    const notes = { ...restoredNotes(combat, field, battle, file.filed), scene: JSON.stringify(scene.id) };
    return write(combat, { ...file.changes, ...notes }, { round: Math.max(1, battle.round), turn: Math.max(0, turn) });
  });
}

/** Replaces the scene's battle with a file's, in a new combat if none is running. A refused file changes nothing. */
export async function loadFromFile(
  scene: Scene,
  file: File,
  confirmReplacing: () => Promise<boolean>,
): Promise<Result<object>> {
  if (file.size > MAX_FILE_BYTES) return refuse({ code: "fileTooLarge", limit: MAX_FILE_MEGABYTES });
  const imported = importBattle(await foundry.utils.readTextFromFile(file).catch(() => ""));
  if (!imported.ok) return imported;
  const { battle } = imported.ledger;
  if (!idsOf(battle.units).some((id) => scene.tokens.has(id))) return refuse({ code: "fileOtherScene" });

  const [running] = combatsOn(scene);
  if (running && !(await confirmReplacing())) return refuse({ code: "cancelled" });
  const saved = await restore(scene, running, imported).catch(() => false);
  return saved ? { ok: true } : refuse({ code: "saveFailed" });
}
