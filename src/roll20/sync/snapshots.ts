import * as v from "valibot";
import { hasFlight } from "../../authority/follow-flight";
import { healthToRestore } from "../../authority/health";
import type { HostSnapshot, Snapshots } from "../../authority/host-view";
import { systemKeepsHp } from "../../authority/reconcile";
import { keyFor, readOr } from "../../authority/records";
import { isActive, isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Fight } from "../fight";
import { write } from "../store";
import { amountIn, isHidden, isMarked, setMarked, tokenOn, WING } from "./tokens";

/** Roll20 has one way to hide a token, so `tokenHidden` is not stored. `marked` is the dead marker. */
const storedSchema = v.object({
  home: v.object({ x: v.number(), y: v.number() }),
  listed: v.boolean(),
  hidden: v.boolean(),
  marked: v.boolean(),
  spent: v.boolean(),
  hp: v.optional(v.number()),
  raised: v.optional(v.boolean()),
});

export function lastSeen({ ledger }: Fight, id: string): HostSnapshot | undefined {
  const stored = readOr(storedSchema, ledger.records, keyFor("seen", id), undefined);
  if (!stored) return undefined;
  const { marked, ...facts } = stored;
  return { ...facts, tokenHidden: facts.hidden, defeated: marked };
}

export function saveSnapshots(snapshots: Snapshots): void {
  const records = [...snapshots].map(([id, { home, listed, hidden, defeated: marked, spent, hp, raised }]) => [
    keyFor("seen", id),
    JSON.stringify({ home, listed, hidden, marked, spent, hp, raised: raised || undefined }),
  ]);
  write("battle", Object.fromEntries(records));
}

/** Writes the HP that an undo or a redo asks for. */
export function restoreBars(fight: Fight): void {
  const healthOf = (id: string): object => {
    const token = tokenOn(fight, id);
    return token ? { hp: amountIn(token, fight.bar) } : {};
  };
  for (const { unit, to } of healthToRestore(fight.ledger.records, healthOf))
    tokenOn(fight, unit)?.set({ [`bar${fight.bar}_value`]: to.hp });
}

/** An empty HP bar already shows that a unit is down, so that one needs no marker. */
function needsMarker(battle: Battle, unit: Unit, last: HostSnapshot): boolean {
  if (isActive(unit)) return false;
  const hasFallen = unit.status === "down" || (!isPresent(unit) && !systemKeepsHp(battle));
  return last.defeated || (hasFallen && !last.spent);
}

/**
 * Writes to the tokens who is hidden, down or aloft, as after an undo. Skips edits that the battle has not followed
 * yet.
 */
export function pushStatus(fight: Fight, leftOut: ReadonlySet<string>): void {
  const snapshots = new Map<string, HostSnapshot>();
  const showsWings = fight.setup.followsElevation && hasFlight(fight.battle);
  for (const unit of fight.battle.units) {
    const token = tokenOn(fight, unit.id);
    const last = lastSeen(fight, unit.id);
    if (!token || !last || leftOut.has(unit.id)) continue;
    const defeated = last.defeated === isMarked(token) ? needsMarker(fight.battle, unit, last) : last.defeated;
    const hidden = last.hidden === isHidden(token) ? unit.hidden : last.hidden;
    if (defeated !== last.defeated) setMarked(token, defeated);
    if (hidden !== last.hidden) token.set({ layer: hidden ? "gmlayer" : "objects" });
    const isWingDue = showsWings && !!last.raised === isMarked(token, WING) && !!last.raised !== !!unit.aloft;
    const raised = isWingDue ? !!unit.aloft : last.raised;
    if (isWingDue) setMarked(token, !!unit.aloft, WING);
    if (defeated !== last.defeated || hidden !== last.hidden || isWingDue)
      snapshots.set(unit.id, { ...last, defeated, hidden, raised });
  }
  saveSnapshots(snapshots);
}
