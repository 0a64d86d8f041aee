import * as v from "valibot";
import { hasLedger, openLedger, type Ledger } from "../authority/ledger";
import type { Participant } from "../authority/permission";
import { readOr, textAt } from "../authority/records";
import { findUnit, isPresent, type Battle } from "../engine/battle";
import type { Problem, Result } from "../engine/result";
import type { Perspective } from "../presentation/perspective";
import type { SetupContext } from "./extensions";
import { t } from "./module";
import { savedRecords } from "./net/fence";
import { restraintOf } from "./restraints";
import { enabledContext, sceneInView } from "./scenes";
import { noteOf } from "./sync/roll-call";

/** A combat with a running battle, as of this moment. A unit's id is its token's. `setup.rules` is the battle's. */
export interface Fight extends SetupContext {
  readonly combat: Combat.Stored;
  readonly ledger: Ledger;
  readonly battle: Battle;
}

const opened = new WeakMap<Combat, { head: string; result: Result<{ ledger: Ledger }> }>();

function storedBattleOf(combat: Combat): Result<{ ledger: Ledger }> | undefined {
  const records = savedRecords(combat);
  if (!hasLedger(records)) return undefined;
  const head = textAt(records, "head");
  const known = opened.get(combat);
  const result = known?.head === head ? known.result : openLedger(records);
  opened.set(combat, { head, result });
  return result.ok ? { ok: true, ledger: { ...result.ledger, records } } : result;
}

/** Every save changes the head; this is for writes by anyone else. */
export function forgetStoredBattle(combat: Combat): void {
  opened.delete(combat);
}

/** The enabled scene on which a started combat is fought. A combat need not be linked to a scene. */
export function battlefieldOf(combat: Combat): SetupContext | undefined {
  if (!combat.started) return undefined;
  const records = savedRecords(combat);
  const fixed = hasLedger(records) && readOr(v.string(), records, "scene", null);
  const ids = fixed ? [fixed] : new Set([combat.scene?.id, ...combat.turns.map(({ sceneId }) => sceneId)]);
  for (const id of ids) {
    const context = enabledContext(game.scenes.get(id ?? ""));
    if (context) return context;
  }
  return undefined;
}

export function storedProblem(combat: Combat): Problem | undefined {
  const stored = storedBattleOf(combat);
  return stored && !stored.ok ? stored.error : undefined;
}

export function fightOf(combat: Combat.Stored | undefined): Fight | undefined {
  const field = combat && battlefieldOf(combat);
  const stored = field && storedBattleOf(combat);
  if (!stored?.ok || !field) return undefined;
  const { ledger } = stored;
  return {
    combat,
    scene: field.scene,
    setup: { ...field.setup, rules: ledger.battle.rules },
    ledger,
    battle: ledger.battle,
  };
}

export function combatsOn(scene: Scene | null | undefined): Combat.Stored[] {
  return enabledContext(scene) ? game.combats.filter((combat) => battlefieldOf(combat)?.scene === scene) : [];
}

/** The combat that this tab shows: the tracker's, if that is on the scene in view. With no canvas, on any scene. */
export function combatInView(): Combat.Stored | undefined {
  const combats = canvas.scene
    ? combatsOn(canvas.scene)
    : [...combatsOn(sceneInView()), ...game.combats.filter((combat) => !!battlefieldOf(combat))];
  return combats.find((combat) => combat === game.combat) ?? combats[0];
}

export const fightInView = (): Fight | undefined => fightOf(combatInView());

export const fightsOn = (scene: Scene | null): Fight[] => combatsOn(scene).flatMap((combat) => fightOf(combat) ?? []);

/** A unit that has fled still has its token on the board. One taken off the tracker lets go of it. */
export function holdsToken({ battle, ledger }: Fight, id: string): boolean {
  const unit = findUnit(battle, id);
  return !!unit && (isPresent(unit) || !noteOf(ledger.records, id)?.left);
}

/** Of two combats that share a token, the first has it. */
export const fightWith = (token: TokenDocument): Fight | undefined =>
  fightsOn(token.parent).find((fight) => holdsToken(fight, token.id ?? ""));

export function participantOf(user: User.Stored, scene: Scene): Participant {
  const { id, name, isGM } = user;
  return {
    id,
    name,
    isGM,
    owns: (unitId) => isGM || (scene.tokens.get(unitId)?.testUserPermission(user, "OWNER") ?? false),
    cannotMove(unitId) {
      const token = scene.tokens.get(unitId);
      return token && !isGM ? restraintOf(token) : undefined;
    },
  };
}

export function perspectiveOf(
  { battle, scene }: Fight,
  viewer: Participant = participantOf(game.user, scene),
): Perspective {
  return { battle, viewer, t, isNpc: (unitId) => !scene.tokens.get(unitId)?.actor?.hasPlayerOwner };
}
