import * as v from "valibot";
import type { HostSnapshot, Snapshots } from "../../authority/host-view";
import { systemKeepsHp } from "../../authority/reconcile";
import { keyFor, readOr } from "../../authority/records";
import { isActive, isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Fight } from "../fight";
import { write } from "../store";
import { isHidden, isMarked, setMarked, tokenOn } from "./tokens";

/** Roll20 has one way to hide a token, so `tokenHidden` is not stored. `marked` is the dead marker. */
const storedSchema = v.object({
  home: v.object({ x: v.number(), y: v.number() }),
  listed: v.boolean(),
  hidden: v.boolean(),
  marked: v.boolean(),
  spent: v.boolean(),
  hp: v.optional(v.number()),
});

export function lastSeen({ ledger }: Fight, id: string): HostSnapshot | undefined {
  const stored = readOr(storedSchema, ledger.records, keyFor("seen", id), undefined);
  if (!stored) return undefined;
  const { marked, ...facts } = stored;
  return { ...facts, tokenHidden: facts.hidden, defeated: marked };
}

export function saveSnapshots(snapshots: Snapshots): void {
  const records = [...snapshots].map(([id, { home, listed, hidden, defeated: marked, spent, hp }]) => [
    keyFor("seen", id),
    JSON.stringify({ home, listed, hidden, marked, spent, hp }),
  ]);
  write("battle", Object.fromEntries(records));
}

/** An empty HP bar already shows that a unit is down, so that one needs no marker. */
function needsMarker(battle: Battle, unit: Unit, last: HostSnapshot): boolean {
  if (isActive(unit)) return false;
  const hasFallen = unit.status === "down" || (!isPresent(unit) && !systemKeepsHp(battle));
  return last.defeated || (hasFallen && !last.spent);
}

/** Shows on the tokens who is hidden or down, as after an undo. A change that the battle has yet to follow is left alone. */
export function pushStatus(fight: Fight, leftOut: ReadonlySet<string>): void {
  const snapshots = new Map<string, HostSnapshot>();
  for (const unit of fight.battle.units) {
    const token = tokenOn(fight, unit.id);
    const last = lastSeen(fight, unit.id);
    if (!token || !last || leftOut.has(unit.id)) continue;
    const defeated = last.defeated === isMarked(token) ? needsMarker(fight.battle, unit, last) : last.defeated;
    const hidden = last.hidden === isHidden(token) ? unit.hidden : last.hidden;
    if (defeated !== last.defeated) setMarked(token, defeated);
    if (hidden !== last.hidden) token.set({ layer: hidden ? "gmlayer" : "objects" });
    if (defeated !== last.defeated || hidden !== last.hidden) snapshots.set(unit.id, { ...last, defeated, hidden });
  }
  saveSnapshots(snapshots);
}
