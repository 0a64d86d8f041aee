import * as v from "valibot";
import {
  addLink,
  areasOf,
  findLink,
  removeArea,
  removeLink,
  renameArea,
  setTrait,
  suggestedLinks,
  zoneName,
  type Pair,
} from "../../presentation/gridless/drafting";
import { boardOf, readLayout, type Layout } from "../../presentation/gridless/layout";
import { LINK_TRAITS, refuseBadLayout, type Link } from "../../rules/gridless/board";
import { ask, type Action } from "../actions";
import {
  button,
  choice,
  column,
  fold,
  row,
  rows,
  section,
  textField,
  tick,
  warning,
  words,
  type Part,
  type Parts,
} from "../parts";
import { preparingRow } from "../preparing";
import { editHistory, historyRow } from "../scene-edits";
import { defineScreen, slot, type SceneTable } from "../screen";
import { editLayout, methodChoice } from "./tools";

const resetLayout = editHistory("gridless", (history) => ({
  ok: true,
  changes: history.record(undefined, { kind: "reset" }),
}));

/** A zone that is a Foundry Region is renamed and deleted with Foundry's own controls. */
function areaList({ t }: SceneTable, layout: Layout): Part {
  const tiles = areasOf(layout)
    .filter(({ id }) => !layout.regions.includes(id))
    .map(({ id, name }) => {
      const label = t("gridless.editor.name", { name });
      const rename = (to: string): Action => editLayout((edited) => renameArea(edited, id, to.trim()));
      return row(
        textField({ key: `name ${id}`, label, placeholder: label, value: name, onChange: rename }),
        button({
          key: `remove ${id}`,
          label: t("gridless.editor.remove", { name }),
          icon: "trash",
          look: "icon",
          onPress: () => editLayout((edited) => removeArea(edited, id)),
        }),
      );
    });
  return section({ layout: "tiles", title: t("gridless.editor.areas"), fold: "open" }, tiles);
}

const linkName = (layout: Layout, between: Pair, isOneWay: boolean = false): string =>
  between.map((id) => zoneName(layout, id)).join(isOneWay ? " → " : " – ");

const link = (...pairs: Pair[]): Action => editLayout((edited) => pairs.forEach((pair) => addLink(edited, pair)));

function linkCells({ t }: SceneTable, layout: Layout, shown: Link): Part[] {
  const { between } = shown;
  const [from, to] = between.map((id) => zoneName(layout, id));
  const ends = [...between].sort().join(" ");
  const edit = (change: (link: Link) => void): Action =>
    editLayout((edited) => {
      const found = findLink(edited, between);
      if (found) change(found);
    });
  const ticks = LINK_TRAITS.map((trait) =>
    tick({
      key: `${trait} ${ends}`,
      label: t(`gridless.trait.${trait}`),
      value: shown[trait],
      onChange: (on) => edit((found) => setTrait(found, trait, on)),
    }),
  );
  const tool = (name: "reverse" | "unlink", icon: string, action: Action): Part =>
    button({
      key: `${name} ${ends}`,
      stamp: between[0],
      label: t(`gridless.editor.${name}`, { from, to }),
      short: t(`roll20.layout.${name}`),
      icon,
      look: "icon",
      onPress: () => action,
    });
  const reverse = edit((found) => found.between.reverse());
  const unlink = editLayout((edited) => removeLink(edited, between));
  return [...ticks, row(shown.oneWay && tool("reverse", "right-left", reverse), tool("unlink", "link-slash", unlink))];
}

function suggestions({ t, scene }: SceneTable, layout: Layout): Parts {
  const pairs = suggestedLinks(scene.boardFrame);
  const buttons = pairs.map((pair) =>
    button({
      key: `suggested ${pair.join(" ")}`,
      label: linkName(layout, pair),
      icon: "plus",
      onPress: () => link(pair),
    }),
  );
  const linkAll = button({
    key: "linkAll",
    label: t("gridless.editor.linkAll"),
    short: t("roll20.layout.linkAll", { count: pairs.length }),
    look: "primary",
    onPress: () => link(...pairs),
  });
  const list = section({ layout: "row", title: t("gridless.editor.suggested"), fold: "open" }, buttons);
  return pairs.length > 0 && section({ layout: "column", look: "urgent" }, list, linkAll);
}

/** All links, or those of the chosen zone with a button for each that it lacks. */
function linkList(table: SceneTable, layout: Layout, zone: string | undefined): Parts {
  const { t } = table;
  const links = layout.links.filter(({ between }) => !zone || between.includes(zone));
  const traits = LINK_TRAITS.map((trait) => t(`gridless.trait.${trait}`));
  const list = links.length > 0 && [
    rows({
      columns: [t("gridless.editor.link"), ...traits, t("roll20.layout.unlink")],
      rows: links.map((each) => ({
        label: linkName(layout, each.between, each.oneWay),
        cells: linkCells(table, layout, each),
      })),
    }),
    words(t("gridless.editor.doorHint"), "note"),
  ];
  if (!zone) {
    return list ? fold(t("gridless.editor.links"), "open", list) : words(t("gridless.editor.noLinks"), "note");
  }
  const buttons = layout.zones
    .filter(({ id }) => id !== zone && !findLink(layout, [zone, id]))
    .map(({ id, name }) =>
      button({
        key: `link ${id}`,
        label: t("gridless.editor.linkTo", { name }),
        icon: "link",
        onPress: () => link([zone, id]),
      }),
    );
  return [row(buttons), list];
}

/** Cards, zones and links. Every change is saved at once, and a running battle follows. */
export const layoutScreen = defineScreen(
  {
    name: "layout",
    scope: "scene",
    // `names` is what has been typed into Foundry's field for new areas.
    draft: { zone: v.optional(v.string()), names: v.optional(v.string()) },
    window: { icon: "draw-polygon", width: 960, height: 680 },
  },
  (table, draft, { bind }) => {
    const { t, scene } = table;
    if (scene.setup.rules !== "gridless") return undefined;
    const foot = historyRow(table);
    const read = readLayout(scene.boardFrame.layout);
    if (!read.ok) {
      const onPress = (): Action => [ask(t("gridless.editor.resetQuestion")), resetLayout];
      const reset = button({ key: "reset", label: t("gridless.editor.reset"), onPress });
      return { parts: [warning(t, read.error), reset], foot };
    }

    const layout = read.value;
    const board = boardOf(layout);
    const fault = board && refuseBadLayout(board);
    const zone = layout.zones.find(({ id }) => id === draft.zone)?.id;
    const zoneChoice = choice({
      ...bind("zone"),
      value: zone,
      label: t("gridless.editor.zone"),
      hint: t("gridless.editor.zoneHint"),
      options: [
        { value: undefined, label: t("gridless.editor.allZones") },
        ...layout.zones.map(({ id, name }) => ({ value: id, label: name })),
      ],
    });
    const hostParts = slot(table, "host.layout", draft);
    const editor =
      layout.method === "zones"
        ? [
            column(hostParts, areaList(table, layout)),
            column(suggestions(table, layout), layout.zones.length > 1 && [zoneChoice, linkList(table, layout, zone)]),
          ]
        : [column(hostParts), column(areaList(table, layout))];
    const parts = [
      methodChoice(table, layout),
      preparingRow(table),
      fault && warning(t, fault.error),
      layout.method !== "circles" && section({ layout: "columns" }, editor),
    ];
    return { parts, foot: [foot, slot(table, "host.layoutFoot")] };
  },
);
