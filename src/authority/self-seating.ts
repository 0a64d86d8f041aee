import { areHostile, isSeating, takesTurns, type Battle, type Unit } from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import { seatingQueue } from "../engine/turns";
import { execute, isGridless, suggestion, type Command } from "../rules";
import { startingPlaces } from "../rules/gridless/tactics";
import { canRedo } from "./history";
import type { SyncStep } from "./host-view";
import type { Ledger } from "./ledger";
import { intentFor, orderFor, type UnitFacts } from "./order-routines";
import { hasRecord } from "./records";

/** Until there are two sides and every initiative is in, the GM is still filling the tracker. */
function isRosterReady(battle: Battle): boolean {
  const fighters = battle.units.filter(takesTurns);
  const isRolled = !turnOrderOf(battle).needsInitiative || fighters.every(({ initiative }) => initiative !== null);
  return isRolled && fighters.some((unit) => fighters[0] && areHostile(unit, fighters[0]));
}

/** Nobody is seated straight after an undo, and the ends are dealt only once, so that the GM can arrange the units. */
export const isSelfSeatingHeld = (ledger: Ledger): boolean => canRedo(ledger) || hasRecord(ledger.records, "endsDealt");

/** Seats one unit after another as its slot comes, up to the first that must be asked. */
function seatsInTurn(start: Battle, seatOf: (battle: Battle, unit: Unit) => Command | undefined): Command[] {
  const commands: Command[] = [];
  for (let battle = start; ;) {
    const [unit] = seatingQueue(battle);
    const command = unit && seatOf(battle, unit);
    const outcome = command && execute(battle, command);
    if (!command || !outcome?.ok) return commands;
    commands.push(command);
    battle = outcome.battle;
  }
}

/** On the lines, NPCs take the line that suits their weapons. In Gridless, each side starts at its own end. */
export function seatThemselves(ledger: Ledger, facts: UnitFacts): SyncStep {
  const { battle: start } = ledger;
  const isDue = isSeating(start) && start.rules !== "ground" && !isSelfSeatingHeld(ledger) && isRosterReady(start);
  if (!isDue) return { commands: [] };
  const ends = isGridless(start) ? startingPlaces(start) : undefined;
  const commands = seatsInTurn(start, (battle, { id, side }) => {
    const order = orderFor(battle, id);
    if (ends) return { type: "seat", unit: id, at: order?.at ?? ends.get(side) };
    if (!order && !facts.isNpc(id)) return undefined;
    const intent = intentFor(battle, id, order ?? { units: [id], stance: "advance", standing: false }, facts);
    return suggestion(battle, id, intent)?.command;
  });
  return { commands, undoable: true, ...(ends && commands.length > 0 && { changes: { endsDealt: "true" } }) };
}
