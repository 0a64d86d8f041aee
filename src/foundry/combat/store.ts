import * as v from "valibot";
import { hasLedger, openLedger, type Ledger } from "../../authority/ledger";
import { readOr, textAt, type Changes, type Records } from "../../authority/records";
import type { Problem } from "../../engine/problems";
import type { Result } from "../../engine/result";
import { enabledContext, type SetupContext } from "../scene/setup";
import { Fence } from "./fence";
import type { Fight } from "./fight";
import { Lease } from "./lease";

/** A combat's saved battle: what it holds, and whether this tab may write it. */
export class CombatStore {
  readonly fence: Fence;
  readonly lease: Lease;
  /** Read at first need after each update. */
  private opened: Result<{ ledger: Ledger }> | undefined;

  constructor(readonly combat: Combat.Stored) {
    this.fence = new Fence(combat);
    this.lease = new Lease(combat);
  }

  get records(): Records {
    return this.fence.records;
  }

  get exists(): boolean {
    return game.combats.has(this.combat.id);
  }

  get mayWrite(): boolean {
    return this.lease.isHeld() && this.exists;
  }

  noteUpdate(): void {
    this.fence.noteUpdate();
    this.opened = undefined;
  }

  /** A vetoed update does not throw, and a failed one may have been stored all the same. */
  holds(changes: Changes): boolean {
    return Object.entries(changes).every(([key, text]) => textAt(this.records, key) === text);
  }

  /** The enabled scene on which the combat is fought, once it has started. A combat need not be linked to a scene. */
  battlefield(): SetupContext | undefined {
    const { combat, records } = this;
    if (!combat.started) return undefined;
    const savedScene = hasLedger(records) && readOr(v.string(), records, "scene", null);
    const ids = savedScene ? [savedScene] : new Set([combat.scene?.id, ...combat.turns.map(({ sceneId }) => sceneId)]);
    for (const id of ids) {
      const context = enabledContext(game.scenes.get(id ?? ""));
      if (context) return context;
    }
    return undefined;
  }

  /** Why the saved battle cannot be read, if it cannot. */
  problem(): Problem | undefined {
    const opened = this.open();
    return opened && !opened.ok ? opened.error : undefined;
  }

  fight(): Fight | undefined {
    const field = this.battlefield();
    const opened = field && this.open();
    if (!field || !opened?.ok) return undefined;
    const { ledger } = opened;
    const setup = { ...field.setup, rules: ledger.battle.rules };
    return { combat: this.combat, scene: field.scene, setup, ledger, battle: ledger.battle };
  }

  private open(): Result<{ ledger: Ledger }> | undefined {
    if (!hasLedger(this.records)) return undefined;
    return (this.opened ??= openLedger(this.records));
  }
}
