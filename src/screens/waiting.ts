import { isSeating } from "../engine/battle";
import { listNames, type Perspective } from "../presentation/perspective";
import { awaitedIn, isSidePhase } from "../presentation/status-view";
import { send, tell, type Action, type FightOnTable } from "./actions";
import { button, row, words } from "./parts";
import { defineScreen } from "./screen";

type AwaitedPlayer = ReturnType<FightOnTable["playersOf"]>[number] & { readonly units: string[] };

/** A unit waits for those of its players who are online or, if none is, for all of them. */
function awaitedPlayers({ view, playersOf }: FightOnTable): AwaitedPlayer[] {
  const byId = new Map<string, AwaitedPlayer>();
  for (const { id } of awaitedIn(view)) {
    const players = playersOf(id);
    const online = players.filter(({ isOnline }) => isOnline);
    for (const player of online.length > 0 ? online : players) {
      const entry = byId.get(player.id) ?? { ...player, units: [] };
      entry.units.push(id);
      byId.set(player.id, entry);
    }
  }
  return [...byId.values()];
}

/** Whether to list the awaited players: in a side's phase, or if one is offline. */
const isWorthListing = ({ battle }: Perspective, players: readonly AwaitedPlayer[]): boolean =>
  players.length > 0 && (isSidePhase(battle) || players.some(({ isOnline }) => !isOnline));

/** The units whose players are all offline. */
function absentUnits({ battle }: Perspective, players: readonly AwaitedPlayer[]): string[] {
  const ids = new Set(players.flatMap(({ isOnline, units }) => (isOnline ? [] : units)));
  return battle.units.flatMap(({ id, at }) => (ids.has(id) && (at === null || !isSeating(battle)) ? id : []));
}

/** Whom the fight waits for, with a reminder for them and an order for the units of those who are away. */
export const waitingScreen = defineScreen({ name: "waiting", scope: "fight", draft: {} }, ({ t, fight }) => {
  const { view } = fight;
  const players = awaitedPlayers(fight);
  if (!isWorthListing(view, players)) return undefined;
  const units = absentUnits(view, players);
  const names = players.map(({ name, isOnline }) => (isOnline ? name : t("waiting.offline", { name }))).join(", ");
  const nudge = (): Action => [
    players.map(({ id, units }) => tell(t("waiting.reminder", { units: listNames(view, units) }), id)),
    tell(t("waiting.nudged", { names })),
  ];
  const buttons = row(
    button({ key: "nudge", label: t("waiting.nudge"), icon: "bell", onPress: nudge }),
    units.length > 0 &&
      button({
        key: "handOver",
        label: t("waiting.handOver"),
        onPress: () => send({ type: "giveOrders", orders: [{ units }] }),
      }),
  );
  return { parts: [words(t("waiting.title", { names }), "note"), buttons] };
});
