import { isSeating } from "../../engine/battle";
import { listNames, type Perspective } from "../perspective";
import { awaitedIn, isSidePhase } from "../status-view";

/** A player, as either host describes them. */
export interface Player {
  readonly id: string;
  readonly name: string;
  readonly isOnline: boolean;
}

export interface AwaitedPlayer extends Player {
  readonly units: readonly string[];
  readonly label: string;
  /** The text that Nudge whispers to them. */
  readonly reminder: string;
}

/** A unit waits for those of its players who are online or, if none is, for all of them. */
export function awaitedPlayers(view: Perspective, playersOf: (unitId: string) => readonly Player[]): AwaitedPlayer[] {
  const byId = new Map<string, Player & { units: string[] }>();
  for (const { id } of awaitedIn(view)) {
    const players = playersOf(id);
    const online = players.filter(({ isOnline }) => isOnline);
    for (const player of online.length > 0 ? online : players) {
      const entry = byId.get(player.id) ?? { ...player, units: [] };
      entry.units.push(id);
      byId.set(player.id, entry);
    }
  }
  return [...byId.values()].map((player) => ({
    ...player,
    label: player.isOnline ? player.name : view.t("waiting.offline", { name: player.name }),
    reminder: view.t("waiting.reminder", { units: listNames(view, player.units) }),
  }));
}

/** Whether to list the awaited players: in a side's phase, or if one is offline. */
export const isWorthListing = ({ battle }: Perspective, players: readonly AwaitedPlayer[]): boolean =>
  players.length > 0 && (isSidePhase(battle) || players.some(({ isOnline }) => !isOnline));

/** The units whose players are all offline. */
export function absentUnits({ battle }: Perspective, players: readonly AwaitedPlayer[]): string[] {
  const ids = new Set(players.flatMap(({ isOnline, units }) => (isOnline ? [] : units)));
  return battle.units.flatMap(({ id, at }) => (ids.has(id) && (at === null || !isSeating(battle)) ? id : []));
}
