import { isSelfSeatingHeld } from "../authority/self-seating";
import { isSeating, takesTurns } from "../engine/battle";
import { placeUnder } from "../presentation/gridless/tokens";
import { presenterOf } from "../presentation/presenters";
import { isGridless } from "../rules/rule-sets";
import { send, type Action } from "./actions";
import { button, tick, words, type Parts } from "./parts";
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
