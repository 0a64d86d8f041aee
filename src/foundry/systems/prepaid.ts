import type { Unit } from "../../engine/battle";
import type { ItemProfile, Use } from "../../systems/adapter";
import { partingTarget } from "../../presentation/item-commands";
import type { Fight } from "../combat/fight";
import type { Client } from "../ui/client";

const turnKey = ({ combat, battle }: Fight, unit: Unit): string =>
  JSON.stringify([combat.id, battle.round, battle.turn, unit.id]);

/** The one attack that a legendary action has already paid for. It lapses with the turn under way. */
export class PrepaidAttack {
  private grantedIn = "";
  /** The item whose roll would use it up. */
  private claimant = "";
  private readonly covered = new WeakSet<Use>();

  constructor(private readonly client: Client) {}

  grant(fight: Fight, unit: Unit): void {
    this.grantedIn = turnKey(fight, unit);
    this.claimant = "";
    this.client.refresh();
  }

  /** An item's uses, with any that could be that attack taken out of turns and budgets. */
  usesOf(fight: Fight, unit: Unit, { group, uses }: ItemProfile): Use[] {
    const isOwed = this.grantedIn === turnKey(fight, unit) && !partingTarget(fight.battle, unit);
    if (!isOwed || (group !== "weapons" && group !== "features")) return uses;
    return uses.map((use) => {
      if (use.timing !== "action" || use.kind === "self" || use.area) return use;
      const free: Use = { ...use, timing: "anytime" };
      this.covered.add(free);
      return free;
    });
  }

  noteAttempt(itemKey: string, use: Use): void {
    this.claimant = this.covered.has(use) ? itemKey : "";
  }

  noteRoll(itemKey: string): void {
    if (itemKey !== this.claimant) return;
    this.grantedIn = "";
    this.claimant = "";
    this.client.refresh();
  }
}
