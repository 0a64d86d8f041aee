import type { Battle } from "../../engine/battle";
import { turnKey } from "../../engine/turns";
import { execute } from "../../rules";
import type { AnyCommand, Command } from "../../rules/commands";
import type { Fight } from "../combat/fight";
import { inBackground } from "../core/module";
import type { Client } from "../ui/client";

/** What a roll will cost, once it is made. */
export interface Charge {
  readonly fight: Fight;
  readonly itemKey: string;
  /** What is sent. */
  readonly command: Command;
  /** What that carries out in the battle, if anything. */
  readonly deed: AnyCommand | undefined;
}

const turnOf = ({ combat, battle }: Fight): string => JSON.stringify([combat.id, turnKey(battle)]);

/**
 * The charges of this tab's rolls, from being allowed until the GM's tab has answered. A roll is judged as if those
 * under way had been saved, or a second strike could be rolled on the action that the first has taken.
 */
export class Charges {
  /** By item, its last allowed attempt. That may never be rolled, and nothing would say so. */
  private readonly allowed = new Map<string, Charge>();
  /** Rolls that have begun, each with the time at which it is given up. */
  private readonly held = new Map<Charge, number>();
  private readonly sent = new Set<Charge>();

  constructor(private readonly client: Client) {}

  allow(charge: Charge): void {
    this.allowed.set(charge.itemKey, charge);
  }

  /** To be called as the item is tried again. */
  forget(itemKey: string): void {
    this.allowed.delete(itemKey);
    for (const [charge, until] of this.held)
      if (charge.itemKey === itemKey && until < Date.now()) this.held.delete(charge);
  }

  /** Sets the item's allowed attempt aside, until it is sent or released or the time is up. */
  hold(itemKey: string, milliseconds: number = Infinity): Charge | undefined {
    const charge = this.allowed.get(itemKey);
    this.allowed.delete(itemKey);
    if (charge) this.held.set(charge, Date.now() + milliseconds);
    return charge;
  }

  release(charge: Charge | undefined): void {
    if (charge) this.held.delete(charge);
  }

  /** Sends the given charge, or else the item's earliest. */
  send(itemKey: string, given?: Charge): void {
    const charge = given ?? [...this.held.keys()].find((each) => each.itemKey === itemKey) ?? this.hold(itemKey);
    if (!charge || !this.held.delete(charge)) return;
    this.sent.add(charge);
    inBackground(this.client.submit(charge.fight, charge.command).finally(() => this.sent.delete(charge)));
  }

  underWay(fight: Fight): Charge[] {
    const held = [...this.held].flatMap(([charge, until]) => (until < Date.now() ? [] : charge));
    return [...this.sent, ...held].filter((charge) => turnOf(charge.fight) === turnOf(fight));
  }

  /** The battle as it will be when the charges under way are saved. */
  battleAfter(fight: Fight): Battle {
    return this.underWay(fight).reduce((battle, { deed }) => {
      const outcome = deed && execute(battle, { ...deed, override: true });
      return outcome?.ok ? outcome.battle : battle;
    }, fight.battle);
  }
}
