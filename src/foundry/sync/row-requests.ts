import type { Fact } from "../../authority/host-view";
import type { Participant } from "../../authority/permission";
import { isPresent, isSeating, type Unit } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import { nameOf } from "../../presentation/perspective";
import { wordProblem } from "../../presentation/wording";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { inBackground, t } from "../core/module";
import { whisperLine } from "./chat";
import { rowsOf } from "./combatants";
import { write } from "./commit";
import { positionOfTurn } from "./tracker";

// The battle always follows the tracker's rows and initiatives, so a player's forbidden edit of them is reverted here,
// before the reconciler sees it.

interface Refusal {
  readonly problem: Problem;
  takeBack(): Promise<unknown>;
}

/** Whispers to a player why their edit was refused. The GM sees it too, as the whisper's author. */
export function tellRefused(fight: Fight, unitId: string, author: Participant, problem: Problem): void {
  const view = perspectiveOf(fight, author);
  const line = t("notice.editRefused", { unit: nameOf(view, unitId), reason: wordProblem(view, problem) });
  inBackground(whisperLine(line, author.id));
}

/** A player may add a unit's first row, to join. A second row, a return after leaving and a deletion are refused. */
function refuseRows(store: CombatStore, fight: Fight, unit: Unit, rows: readonly Combatant[]): Refusal | undefined {
  const { combat, scene } = fight;
  const [last, token] = [store.snapshotOf(unit.id), scene.tokens.get(unit.id)];
  if (!last || !token || unit.object) return undefined;
  const extraTurns = last.listed ? (unit.alsoActsAt?.length ?? 0) : 0;
  const surplus = rows.flatMap(({ id }) => (id === last.row ? [] : (id ?? []))).slice(extraTurns);
  const isReplaced = last.listed && rows.length <= 1 + extraTurns;
  if (surplus.length > 0 && !isReplaced) {
    const problem: Problem = isPresent(unit) ? { code: "gmOnly" } : { code: "unitGone", unit: unit.id };
    return { problem, takeBack: () => combat.deleteEmbeddedDocuments("Combatant", surplus) };
  }
  if (rows.length > 0 || !last.listed || !isPresent(unit) || combat.combatants.has(last.row ?? "")) return undefined;
  const { id: tokenId, initiative, hidden } = unit;
  const row = { _id: last.row, sceneId: scene.id, tokenId, initiative, hidden, defeated: last.defeated };
  return {
    problem: { code: "gmOnly" },
    async takeBack() {
      await combat.createEmbeddedDocuments("Combatant", [row], { keepId: true });
      // Deleting the current row has passed the turn on.
      if (unit.acting && !fight.keeper) await write(store, {}, positionOfTurn(fight, fight.battle), true);
    },
  };
}

/** A player may reroll initiative until the fight begins. After that, only a first roll is allowed. */
function refuseInitiative({ battle, setup }: Fight, unit: Unit, rows: readonly Combatant[]): Refusal | undefined {
  const [row] = rows;
  const isFixed = setup.enforcement === "block" && !isSeating(battle) && unit.initiative !== null;
  if (!isFixed || !row || rows.length > 1 || row.initiative === unit.initiative) return undefined;
  return { problem: { code: "initiativeFixed" }, takeBack: () => row.update({ initiative: unit.initiative }) };
}

/** Reverts the first forbidden row edit by a player. Undefined if there is none. */
export function takeBackRowEdit(store: CombatStore, fight: Fight): Promise<unknown> | undefined {
  const byToken = rowsOf(fight.combat, fight.scene);
  for (const unit of fight.battle.units) {
    const rows = byToken.get(unit.id)?.combatants ?? [];
    const refusals: [Fact, Refusal | undefined][] = [
      ["listed", refuseRows(store, fight, unit, rows)],
      ["initiative", refuseInitiative(fight, unit, rows)],
    ];
    for (const [fact, refusal] of refusals) {
      const author = refusal && store.authors.of(fight, unit.id, fact);
      if (!refusal || !author || author.isGM) continue;
      // Take over the authorship, so that the revert is not retried if another module vetoes it.
      store.authors.note(unit.id, fact, game.user.id);
      tellRefused(fight, unit.id, author, refusal.problem);
      // An empty save expires the player's own record of the edit.
      return refusal.takeBack().then(() => write(store, {}));
    }
  }
  return undefined;
}
