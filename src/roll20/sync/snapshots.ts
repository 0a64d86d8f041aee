import * as v from "valibot";
import type { HostSnapshot, Snapshots } from "../../authority/host-view";
import { systemKeepsHp } from "../../authority/reconcile";
import { keyFor, readOr, type Changes } from "../../authority/records";
import type { Fight } from "../fight";
import { write } from "../store";
import { isHidden, isMarked, setMarked, tokenOn } from "./tokens";

const storedSchema = v.object({
  home: v.object({ x: v.number(), y: v.number() }),
  listed: v.boolean(),
  hidden: v.boolean(),
  marked: v.boolean(),
  spent: v.boolean(),
});

export function lastSeen({ ledger }: Fight, id: string): HostSnapshot | undefined {
  const stored = readOr(storedSchema, ledger.records, keyFor("seen", id), undefined);
  if (!stored) return undefined;
  const { marked, ...facts } = stored;
  return { ...facts, tokenHidden: facts.hidden, defeated: marked };
}

export function snapshotChanges(snapshots: Snapshots): Changes {
  const records = [...snapshots].map(([id, { home, listed, hidden, defeated: marked, spent }]) => [
    keyFor("seen", id),
    JSON.stringify({ home, listed, hidden, marked, spent }),
  ]);
  return Object.fromEntries(records);
}

/** Shows on the tokens who is hidden or down, as after an undo. A change that the battle has yet to follow is left alone. */
export function pushStatus(fight: Fight): void {
  const snapshots = new Map<string, HostSnapshot>();
  for (const unit of fight.battle.units) {
    const [token, last] = [tokenOn(fight, unit.id), lastSeen(fight, unit.id)];
    if (!token || !last) continue;
    const hasFallen = unit.status === "down" || (!isPresent(unit) && !systemKeepsHp(fight.battle));
    const needsMark = !isActive(unit) && (last.defeated || (hasFallen && !last.spent));
    const defeated = last.defeated === isMarked(token) ? needsMark : last.defeated;
    const hidden = last.hidden === isHidden(token) ? unit.hidden : last.hidden;
    if (defeated !== last.defeated) setMarked(token, defeated);
    if (hidden !== last.hidden) token.set({ layer: hidden ? "gmlayer" : "objects" });
    if (defeated !== last.defeated || hidden !== last.hidden) snapshots.set(unit.id, { ...last, defeated, hidden });
  }
  write("battle", snapshotChanges(snapshots));
}
