import { isSelfSeatingHeld } from "../authority/self-seating";
import { isSeating, takesTurns } from "../engine/battle";
import { placeUnder } from "../presentation/gridless/tokens";
import { listNames, type Perspective } from "../presentation/perspective";
import { presenterOf } from "../presentation/presenters";
import { awaitedIn, isSidePhase } from "../presentation/status-view";
import { isGridless } from "../rules";
import { send, tell, type Action, type FightOnTable } from "./actions";
import { button, row, tick, words, type Parts } from "./parts";
import { editSetup } from "./preparing";
import { defineScreen, type SceneTable } from "./screen";

export function selfSeatingTick({ t, scene: { setup } }: SceneTable, hasHint: boolean): Parts {
  if (setup.rules === "ground") return undefined;
  return tick({
    key: "selfSeating",
    label: t(setup.rules === "lines" ? "seating.self.lines" : "seating.self.gridless"),
    hint: hasHint ? t("seating.self.hint") : undefined,
    value: !!setup.selfSeating,
    onChange: (selfSeating) => editSetup(() => ({ selfSeating })),
  });
}

/** The GM's ways to cut seating short. On the lines, a token that stands on none of its side's lines still chooses. */
export const seatingScreen = defineScreen({ name: "acceptTokens", scope: "fight", draft: {} }, (table) => {
  const { t, scene } = table;
  const { view, ledger, boardFrame } = table.fight;
  const { battle } = view;
  if (!isSeating(battle) || battle.rules === "ground") return undefined;
  const places = battle.units.flatMap((unit) => {
    const centre = takesTurns(unit) && unit.at === null && scene.tokenOf(unit.id)?.centre;
    if (!centre) return [];
    if (isGridless(battle)) return { unit: unit.id, at: placeUnder(battle.board, boardFrame, centre) };
    const drop = presenterOf(battle).drop(view, boardFrame, unit, [centre], new Map());
    return drop.ok ? { unit: unit.id, at: drop.at } : [];
  });
  const onPress = (): Action => send({ type: "deploy", places });
  const accept = button({ key: "deploy", label: t("seating.accept"), icon: "location-crosshairs", onPress });
  const held = scene.setup.selfSeating && isSelfSeatingHeld(ledger) && words(t("seating.self.held"), "note");
  return { parts: [places.length > 0 && accept, selfSeatingTick(table, false), held] };
});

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
