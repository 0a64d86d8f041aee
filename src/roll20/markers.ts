import * as v from "valibot";
import { readOr } from "../authority/records";
import { flagSchema } from "../engine/schemas";
import type { Condition } from "../engine/vocabulary";
import { editWorld } from "../screens/actions";
import { rows, tick, words, type Part } from "../screens/parts";
import { defineScreen } from "../screens/screen";
import { effectsOf } from "../systems/conditions";
import { recordsOn } from "./store";
import { markersOn, nameOfMarker, WING } from "./sync/tokens";

// A token's markers are its unit's conditions. A marker's tag is "sleepy", or "Paralyzed::4021" in a custom set.

const barsSchema = v.object({ incapacitates: flagSchema, immobilizes: flagSchema });
type Bars = v.InferInput<typeof barsSchema>;

/** The usual meanings of Roll20's own markers. A custom marker goes by its name. */
const USUAL = new Map([
  ["sleepy", "asleep"],
  ["interdiction", "incapacitated"],
  ["grab", "grappled"],
  ["fishing-net", "restrained"],
  ["cobweb", "restrained"],
]);

/** The dots tell tokens apart, so they are no conditions unless the GM says so. */
const DOTS = ["red", "blue", "green", "purple", "pink", "yellow"];

/** These say that a unit is down or aloft, and the brown dot bears its number. */
const isReserved = (tag: string): boolean => ["", "dead", WING, "brown"].includes(tag);
const labelOf = (tag: string): string => tag.replace(/::\d+$/, "").replace(/[-_]/g, " ");
const usualBars = (tag: string): Bars => effectsOf(USUAL.get(tag) ?? labelOf(tag).toLowerCase());
const barsAnything = ({ incapacitates, immobilizes }: Bars): boolean => !!(incapacitates || immobilizes);
const recordOf = (tag: string): string => `marker ${tag}`;
const barsOf = (tag: string): Bars => readOr(barsSchema, recordsOn("game"), recordOf(tag), usualBars(tag));

export function conditionsOn(token: Roll20.Graphic): Condition[] {
  return markersOn(token).flatMap((marker) => {
    const [id = "", number = ""] = marker.split("@");
    if (isReserved(id)) return [];
    const bars = barsOf(id);
    const name = `${labelOf(id)} ${number}`.trim();
    return name && (barsAnything(bars) || !DOTS.includes(id)) ? { id, name, ...bars } : [];
  });
}

/** Those on a token come first, and then those with a usual meaning. A tick does not move its row. */
function knownMarkers(): string[] {
  const inUse = findObjs({ _type: "graphic" }).flatMap(markersOn).map(nameOfMarker);
  const listSchema = v.array(v.object({ tag: v.string() }));
  const listed = readOr(listSchema, { markers: Campaign().get("token_markers") }, "markers", []).map(({ tag }) => tag);
  const usual = [...listed, ...USUAL.keys()].filter((tag) => barsAnything(usualBars(tag)));
  return [...new Set([...inUse, ...usual, ...listed, ...DOTS])].filter((tag) => !isReserved(tag));
}

export const markersScreen = defineScreen(
  { name: "markers", scope: "world", draft: {}, window: { icon: "tags" } },
  ({ t }) => {
    const tickFor = (tag: string, bar: keyof Bars, label: string): Part =>
      tick({
        key: `${bar} ${tag}`,
        label,
        value: !!barsOf(tag)[bar],
        onChange: (isOn) =>
          editWorld(() => ({
            ok: true,
            changes: { [recordOf(tag)]: JSON.stringify({ ...barsOf(tag), [bar]: isOn }) },
          })),
      });
    const markers = knownMarkers().map((tag) => ({
      label: labelOf(tag),
      cells: [tickFor(tag, "incapacitates", t("unit.incapacitated")), tickFor(tag, "immobilizes", t("unit.immobile"))],
    }));
    return { parts: [words(t("roll20.markersHint"), "note"), rows({ columns: [], rows: markers })] };
  },
);
