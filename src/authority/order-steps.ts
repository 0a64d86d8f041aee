import { findUnit, type Battle } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import type { Hit, NpcOrders } from "../engine/npc-orders";
import { parse, refuse, type Result } from "../engine/result";
import { execute } from "../rules";
import { tableCommands, type Command } from "../rules/rule-sets";
import { battleChanges } from "./battle-records";
import { amendSteps, canRedo, latestStep } from "./history";
import type { Ledger } from "./ledger";
import { amendOrders, answersOrders, isPhaseOpen, mayOrdersPlay, releaseOrders } from "./npc-orders";
import { orderFor, withAttacksNoted, type UnitFacts } from "./order-routines";
import { runOrders, withLatecomers } from "./order-run";
import type { Changes } from "./records";
import type { UndoableChange } from "./saves";

// Saves the play of NPC orders. Consecutive actions form one undo step, together with their answers, rolls and damage.

/** The game system's roll for the orders' next attack, or the reason why it could not be rolled. */
export type Rolled =
  | { readonly fault: NpcOrders["fault"] }
  | {
      readonly command: Command;
      readonly outcome: "hit" | "critical" | "miss";
      readonly working: string;
      /** Absent if there is nothing for the host to apply. */
      readonly hit?: Omit<Hit, "entry" | "unit" | "item" | "working"> | undefined;
    };

interface Played {
  readonly battle: Battle;
  readonly events: readonly BattleEvent[];
}

const withHits = (battle: Battle, hits: readonly Hit[]): Battle => ({
  ...battle,
  hits: hits.length > 0 ? [...hits] : undefined,
});

function asPhase(ledger: Ledger, { battle, events }: Played, joins: boolean): UndoableChange {
  const step = joins ? ledger.battle.orders?.step : ledger.head.logged;
  return { battle: amendOrders(battle, { step }), events, joins };
}

/** An attack has a log entry to itself, since what comes next depends on whether its target falls. */
function strike(ledger: Ledger, start: Battle, rolled: Rolled, facts: UnitFacts): Result<Played> {
  if ("fault" in rolled) return { ok: true, battle: amendOrders(start, rolled), events: [] };
  const { command, outcome, working, hit } = rolled;
  const done = execute(start, command);
  if (!done.ok) return done;
  const events = done.events.map((event) =>
    event.type === "attacked" || event.type === "partingAttack" ? { ...event, outcome, working } : event,
  );
  const noted = withAttacksNoted(start, done.battle, events, facts);
  const { unit = "", item = "" } = command;
  const added = hit ? [{ ...hit, entry: ledger.head.logged, unit, item, working }] : [];
  return { ok: true, battle: withHits(noted, [...(noted.hits ?? []), ...added]), events };
}

/** `given` is the ledger's battle with the command's change of orders already made. */
export function playOrders(
  ledger: Ledger,
  given: Battle,
  play: { readonly isNew: boolean; readonly rolled?: Rolled | undefined; readonly faces: readonly number[] },
  facts: UnitFacts,
): Result<UndoableChange> {
  const { isNew, rolled, faces } = play;
  const isClicked = isNew || !mayOrdersPlay(ledger, facts);
  const joins = !isClicked && isPhaseOpen(ledger);
  const start = joins ? given : amendOrders(given, { round: isClicked ? given.round : undefined, fault: undefined });
  const played = rolled
    ? strike(ledger, start, rolled, facts)
    : { ok: true as const, ...runOrders(start, faces, facts) };
  return played.ok ? { ok: true, ...asPhase(ledger, played, joins), changes: releaseOrders(ledger) } : played;
}

/**
 * Updates the orders after any other command. The roll of a unit under orders, and a player's answer to one, join the
 * orders' undo step.
 */
export function alongsideOrders(
  ledger: Ledger,
  command: ReceivedCommand,
  done: Played,
  facts: UnitFacts,
): UndoableChange {
  if (!ledger.battle.orders) return done;
  const [before, after] = [withLatecomers(ledger.battle, facts), amendOrders(done.battle, { fault: undefined })];
  const { type, unit = "" } = command;
  const isRoll = (type === "attack" && findUnit(before, unit)?.acting) || type === "react";
  if (!isRoll || !orderFor(before, unit)) return { ...done, battle: after, joins: answersOrders(ledger, command) };
  const battle = withAttacksNoted(before, withLatecomers(after, facts), done.events, facts);
  return asPhase(ledger, { ...done, battle }, isPhaseOpen(ledger));
}

/** Handles the GM's Apply and Skip. The host then applies the damage of the hits that no longer wait. */
export function settleHits(ledger: Ledger, command: ReceivedCommand): Result<UndoableChange> {
  const asked = parse(tableCommands.applyHits, command, "command");
  if (!asked.ok) return asked;
  const { battle } = ledger;
  const { hits = [] } = battle;
  const waiting = hits.filter(({ waits }) => waits);
  const { skip = [], apply } = asked.value;
  const skipped = waiting.filter(({ entry }) => skip.includes(entry));
  const applied = waiting.filter((hit) => !skipped.includes(hit) && (apply?.includes(hit.entry) ?? true));
  if (skipped.length + applied.length === 0) return refuse({ code: "noHitsWaiting" });
  const kept = hits.filter((hit) => !skipped.includes(hit));
  const step = latestStep(ledger) ?? Infinity;
  return {
    ok: true,
    battle: withHits(
      battle,
      kept.map((hit) => (applied.includes(hit) ? { ...hit, waits: false } : hit)),
    ),
    events: skipped.map(({ unit, target }) => ({ type: "hitSetAside", unit, target })),
    joins: !canRedo(ledger) && waiting.some(({ entry }) => entry >= step),
  };
}

/** Records the host's progress in applying a hit, as part of the latest step. With no `fields`, the hit is removed. */
export function hitChanges(ledger: Ledger, entry: number, fields?: Partial<Hit>): Changes {
  const { battle, records } = ledger;
  const hits = (battle.hits ?? []).flatMap((hit) => (hit.entry !== entry ? hit : fields ? { ...hit, ...fields } : []));
  return amendSteps(ledger, battleChanges(records, battle, withHits(battle, hits))).changes;
}
