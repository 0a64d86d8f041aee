import type { LayoutEdit } from "../../authority/layout-history";
import { idsOf, isPresent, isSeating } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { areasOf, editBetween } from "../../presentation/gridless/drafting";
import { layoutOf, readLayout, type Layout } from "../../presentation/gridless/layout";
import { objectRecruits, type MapToken } from "../../presentation/gridless/tokens";
import { isGridless } from "../../rules";
import { METHODS } from "../../rules/gridless/board";
import { open, send, type Action, type Effect, type SceneOnTable } from "../actions";
import { boxed, button, choice, opener, row, words, type Part, type Parts } from "../parts";
import { editSetup } from "../preparing";
import { editHistory } from "../scene-edits";
import { defineScreen, onDemand, type SceneTable } from "../screen";

// The GM's Gridless tools, in the scene's setup and during a fight.

/** `change` edits a fresh copy of the stored layout. `kind` names an edit that cannot be told from its outcome. */
export function editLayout(change: (layout: Layout, scene: SceneOnTable) => void, kind?: LayoutEdit["kind"]): Effect {
  return editHistory("gridless", (history, scene) => {
    const read = readLayout(history.layout);
    if (!read.ok) return read;
    change(read.value, scene);
    const shown = (layout: unknown): Layout => layoutOf(scene.withShapes?.(layout) ?? layout);
    const edit = editBetween(shown(history.layout), shown(read.value));
    return { ok: true, changes: history.record(read.value, { ...edit, kind: kind ?? edit.kind }) };
  });
}

/** `then` is what follows the change, given the layout as it will be. */
export function methodChoice({ t, scene }: SceneTable, layout: Layout, then?: (after: Layout) => Action): Parts {
  const isLocked = scene.battles.some((battle) => isGridless(battle) && !isSeating(battle));
  const hint = isLocked ? t("gridless.editor.locked") : t(`gridless.about.${layout.method}`);
  const field = choice({
    key: "method",
    label: t("gridless.method.label"),
    hint,
    disabled: isLocked,
    value: layout.method,
    options: METHODS.map((value) => ({ value, label: t(`gridless.method.${value}`) })),
    onChange: (method) => [editLayout((edited) => void (edited.method = method)), then?.({ ...layout, method })],
  });
  return [field, words(hint, "detail")];
}

const tokensOf = (scene: SceneOnTable, ids: readonly string[] = []): MapToken[] =>
  ids.flatMap((id) => scene.tokenOf(id) ?? []);

/**
 * The selected tokens join the running fight as objects. Between fights the scene keeps them for its next ones, or lets
 * go of them if it had them all.
 */
function makeObjects({ scene, fight }: SceneTable): Action {
  const battle = fight?.ledger.battle;
  const fighting = battle && isGridless(battle) ? idsOf(battle.units.filter(isPresent)) : [];
  const tokens = tokensOf(scene, scene.selected).filter(({ id }) => !fighting.includes(id));
  if (tokens.length === 0) return refuse({ code: "noTokenForObject" });
  if (battle && isGridless(battle))
    return send({ type: "join", units: objectRecruits(fight.boardFrame, tokens, battle.board), returning: true });
  const ids = tokens.map(({ id }) => id);
  return editSetup((now) => {
    const kept = tokensOf(now, now.setup.objects).map(({ id }) => id);
    const others = kept.filter((id) => !ids.includes(id));
    return { objects: ids.every((id) => kept.includes(id)) ? others : [...others, ...ids] };
  });
}

const objectsButton = (table: SceneTable): Part =>
  button({
    key: "makeObjects",
    label: table.t("gridless.objects.make"),
    short: table.t("roll20.makeObjects"),
    icon: "cube",
    onPress: () => makeObjects(table),
  });

const layoutButton = ({ t }: SceneTable): Part =>
  opener(onDemand("layout"), { key: "openLayout", label: t("gridless.editor.open"), icon: "draw-polygon" });

/** A method that has no zones or cards yet opens the editor as it is chosen. */
export function gridlessSetup(table: SceneTable): Part {
  const { t, scene } = table;
  const layout = layoutOf(scene.boardFrame.layout);
  const openIfEmpty = (after: Layout): Action =>
    after.method !== "circles" && areasOf(after).length === 0 && open(onDemand("layout"));
  const names = tokensOf(scene, scene.setup.objects)
    .map(({ name }) => name)
    .join(", ");
  return boxed(
    methodChoice(table, layout, openIfEmpty),
    row(layout.method !== "circles" && layoutButton(table), objectsButton(table)),
    words(names ? t("gridless.objects.prepared", { names }) : t("gridless.objects.hint"), "note"),
  );
}

export const gridlessToolsScreen = defineScreen({ name: "gridlessTools", scope: "fight", draft: {} }, (table) => {
  const { t, scene, fight } = table;
  const { battle } = fight.ledger;
  const { selected, targeted } = scene;
  const parties = { pursuers: selected.filter((id) => !targeted?.includes(id)), quarry: targeted && [...targeted] };
  const chase: Parts =
    isGridless(battle) &&
    !isSeating(battle) &&
    !battle.chase &&
    opener(
      { ...onDemand("chase"), draft: parties },
      { key: "startChase", label: t("gridless.chase.start"), icon: "person-running" },
    );
  return { parts: row(chase, objectsButton(table), layoutButton(table)) };
});
