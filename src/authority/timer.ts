import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { turnKey } from "../engine/turns";
import type { Ledger } from "./ledger";
import { readOr, type Changes } from "./records";

// A timer is for one turn or phase, and is no part of the battle: it changes nothing when it runs out.

const timerSchema = v.object({ turn: v.string(), endsAt: v.number() });

export const MINUTE = 60_000;

export function timerChanges(battle: Battle, now: number, minutes: number): Changes {
  return { timer: minutes === 0 ? "" : JSON.stringify({ turn: turnKey(battle), endsAt: now + minutes * MINUTE }) };
}

/** When the present turn's time is up, if it has a timer. */
export function timerEndIn({ battle, records }: Ledger): number | undefined {
  const timer = readOr(timerSchema, records, "timer", undefined);
  return timer?.turn === turnKey(battle) ? timer.endsAt : undefined;
}
