import * as v from "valibot";
import type { LogEntry } from "../authority/log";
import { COMMAND_ROLES, MESSAGE_ROLES } from "../authority/messages";
import { canSee } from "../authority/permission";
import { findUnit, type Battle, type Unit } from "../engine/battle";
import { receivedSchema } from "../engine/command";
import { turnOrderOf } from "../engine/turn-orders";
import type { BattleEvent } from "../engine/vocabulary";
import { rulesOf, type AnyCommand } from "../rules";
import { isRetraction, logItem } from "./log-view";
import { knowsSide, type Perspective } from "./perspective";
import { presenterOf } from "./presenters";
import { eventsFor, secrecyIn } from "./secrets";
import { isAboutSecret, type Secrecy } from "./wording";

/** While a hidden unit or side has the turn, the viewer sees it as nobody's. */
function knownTurn(view: Perspective, units: readonly Unit[]): Battle["turn"] {
  const { current, sidesDone, slot, paused } = view.battle.turn;
  const { sharesTurns } = turnOrderOf(view.battle);
  const isKnown = units.some(({ id, side }) => current === (sharesTurns ? side : id));
  const known = { sidesDone: sidesDone.filter((side) => knowsSide(view, side)), paused };
  return isKnown ? { ...known, current, slot } : { ...known, current: null };
}

/**
 * The battle without what the viewer must not know, for macros. It is a valid battle for the engine. It shares objects
 * with the real one, and some fields are undefined.
 */
export function knownBattle(view: Perspective): Battle {
  const { battle, viewer } = view;
  if (viewer.isGM) return battle;
  // `extraRows` holds positions among all units, including hidden ones. Without it, extra turns go by initiative.
  const units = battle.units
    .filter((unit) => canSee(viewer, unit))
    .map((unit) => {
      const carrier = findUnit(battle, unit.carrier ?? unit.id);
      const known = {
        preset: viewer.owns(unit.id) ? unit.preset : null,
        extraRows: undefined,
        reportedCarrier: undefined,
      };
      return { ...unit, ...known, carrier: carrier && canSee(viewer, carrier) ? unit.carrier : undefined };
    });
  const terrain = battle.terrain
    ?.map((place) => ({ ...place, gmNote: undefined }))
    .filter((place) => Object.values({ ...place, at: undefined, side: undefined }).some(Boolean))
    // Sort, since the stored order would reveal which place had a GM's note first.
    .sort((a, b) => `${a.at} ${a.side}`.localeCompare(`${b.at} ${b.side}`));
  const known: Battle = {
    ...battle,
    units,
    turn: knownTurn(view, units),
    terrain: terrain?.length ? terrain : undefined,
    orders: undefined,
    aimedAt: undefined,
    hits: undefined,
  };
  return { ...known, ...presenterOf(battle).knownFields?.({ ...view, battle: known }) };
}

interface KnownEntry {
  readonly command: AnyCommand | null;
  readonly events: readonly BattleEvent[];
  /** The sender's id. Empty if it is unknown or secret. */
  readonly by: string;
}

function withoutSecrets<Fields extends object>(
  roles: ReadonlyMap<string, unknown>,
  fields: Fields,
  isSecret: Secrecy,
): Fields {
  const kept = Object.entries(fields).flatMap(([name, value]: [string, unknown]) => {
    if (roles.get(name) !== "subject" && roles.get(name) !== "aim") return [[name, value]];
    if (Array.isArray(value)) return [[name, value.filter((id) => !isSecret(id))]];
    return isSecret(String(value)) ? [] : [[name, value]];
  });
  return Object.fromEntries(kept) as Fields;
}

/** A log entry without what the viewer must not know, for hooks. Undefined if nothing is left. */
export function knownEntry(view: Perspective, entry: LogEntry): KnownEntry | undefined {
  const { viewer, battle } = view;
  const { command = null, by } = entry;
  if (viewer.isGM) return { command, events: entry.events, by };
  const isSecret = secrecyIn(entry, viewer);
  const events = eventsFor(entry, command?.unit, viewer)
    .filter((event) => (isRetraction(event) ? logItem(view, entry) : !isAboutSecret(event, isSecret)))
    .map((event) => withoutSecrets(MESSAGE_ROLES, event, isSecret));
  if (by === viewer.id) return { command, events, by };
  if (events.length === 0) return undefined;
  if (!command) return { command, events, by };
  if (isAboutSecret(command, isSecret)) return { command: null, events, by: "" };
  // A GM's command can hold notes, orders or hidden newcomers, so only its type is given.
  const isOpen = rulesOf(battle).commands.get(command.type)?.sender === "owner";
  const known = isOpen
    ? withoutSecrets(COMMAND_ROLES, command, isSecret)
    : v.parse(receivedSchema, { type: command.type });
  return { command: known, events, by };
}
