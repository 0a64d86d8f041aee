import { findUnit, idsOf, isPresent, type Unit } from "../../engine/battle";
import { hasMoveLeft } from "../../engine/budget";
import { AWAY } from "../../rules/gridless/board";
import { FAR, isFar, ringOf } from "../../rules/gridless/places";
import { foesOf, rangeOf } from "../../rules/gridless/range";
import type { GridlessBattle, GridlessUnit } from "../../rules/gridless/state";
import { budgetOptions, budgetRules, budgetStats, FLIGHT_ACTIONS, flightActionOf } from "../budget-view";
import { groupBy } from "../group-by";
import { listNames } from "../perspective";
import { boundsOf } from "../polygons";
import type { Crowd, Presenter, RuleText } from "../presenter";
import { cornersOf } from "../shapes";
import { SWITCHES } from "../terrain";
import { corrections, queueControls } from "./corrections";
import { decorate, draw } from "./drawing";
import { boardOf, layoutOf, portableLayout, terrainFor } from "./layout";
import { arrange, drop, huddlesAmong, outline, placeUnder } from "./tokens";
import { chaseInSight, describeChoice, namedPlaces, placeName, prompts, wordEvent, type View } from "./words";

/** In the order of the rules window. One with `methods` applies only under those. */
const RULES: readonly (RuleText & { methods?: readonly string[] })[] = [
  { key: "gridless.range" },
  { key: "gridless.reach" },
  { key: "gridless.spells", ours: true },
  { key: "gridless.huddles" },
  { key: "gridless.circles", methods: ["circles"] },
  { key: "gridless.sectors", ours: true, methods: ["circles"] },
  { key: "gridless.landmarks", methods: ["landmarks"] },
  { key: "gridless.zones", methods: ["zones"] },
  { key: "gridless.badges", ours: true, methods: ["zones"] },
  { key: "gridless.moving" },
  { key: "gridless.routes", ours: true },
  { key: "gridless.closing", ours: true },
  { key: "gridless.doors", ours: true, methods: ["zones"] },
  { key: "gridless.dropping", ours: true },
  { key: "gridless.disengage" },
  { key: "gridless.backingOff", ours: true },
  { key: "gridless.turningTail" },
  { key: "gridless.partingCost", ours: true },
  { key: "gridless.hidden", ours: true },
  { key: "gridless.chases" },
  { key: "gridless.contests", ours: true },
  { key: "gridless.running", ours: true },
  { key: "gridless.obstacles", ours: true },
  { key: "gridless.objects", ours: true },
  { key: "gridless.flying", ours: true },
];

function knownFields(view: View): Partial<GridlessBattle> {
  const { battle } = view;
  const { units, waiting, fixedRanges } = battle;
  const isKnown = (id: string | null): boolean => !!findUnit(battle, id ?? "");
  // A huddle of one, or a gap in the numbers, would give a hidden unit away.
  const keyOf = ({ at, huddle }: GridlessUnit): string => `${at} ${huddle}`;
  const groups = groupBy(
    units.filter(({ huddle }) => huddle > 0),
    keyOf,
  );
  const huddles = [...groups].flatMap(([key, { length }]) => (length > 1 ? key : []));
  const move = waiting && isKnown(waiting.unit) ? waiting : null;
  return {
    units: units.map((unit) => ({ ...unit, huddle: huddles.indexOf(keyOf(unit)) + 1, lostPreset: undefined })),
    fixedRanges: fixedRanges.filter(([a, b]) => isKnown(a) && isKnown(b)),
    lostRanges: undefined,
    waiting: move && {
      ...move,
      closeTo: isKnown(move.closeTo) ? move.closeTo : null,
      answered: move.answered.filter(isKnown),
    },
    chase: chaseInSight(view) ?? null,
  };
}

export const gridlessPresenter: Presenter<GridlessBattle> = {
  knownFields,
  options: [
    ...budgetOptions(1),
    { name: "extremePenalty", initial: "" },
    { name: "maxZones", initial: null, min: 0, max: 99 },
  ],
  actions: [
    { key: "seat", icon: "location-dot" },
    { key: "melee", icon: "hand-fist", aimed: true },
    { key: "thrown", icon: "baseball", aimed: true },
    { key: "ranged", icon: "crosshairs", aimed: true },
    { key: "touch", icon: "hand-sparkles", aimed: true },
    { key: "spell", icon: "wand-sparkles", aimed: true },
    { key: "closeWith", icon: "people-arrows" },
    { key: "move", icon: "person-walking" },
    { key: "disengage", icon: "shield-halved" },
    ...FLIGHT_ACTIONS,
    { key: "useDoor", icon: "door-open" },
    { key: "other", icon: "flask", direct: true },
    { key: "endTurn", icon: "hourglass-end", direct: true },
  ],

  rules: (options, layout) => [
    ...RULES.filter(({ methods }) => !layout || !methods || methods.includes(layoutOf(layout).method)),
    options.extremePenalty ? { key: "gridless.penalty" } : { key: "gridless.usualPenalty", ours: true },
    ...(typeof options.maxZones === "number" ? [{ key: "gridless.maxZones" }] : []),
    ...budgetRules(options),
  ],

  actionOf(command) {
    const { type, kind, closeTo, at } = command;
    if (type === "setAloft") return flightActionOf(command);
    // A seat in the Far ring is at its least depth, which the GM can then edit.
    const depth = ringOf(at)?.depth;
    if (type === "seat" && isFar(depth) && depth !== FAR) return null;
    if (type === "attack") return String(kind);
    return closeTo ? "closeWith" : undefined;
  },

  escapeOf: (view, unit) =>
    hasMoveLeft(unit) &&
    unit.at !== AWAY &&
    !chaseInSight(view)?.quarry.includes(unit.id) && { type: "runForIt", unit: unit.id },

  crowds(view) {
    const { battle, t } = view;
    const seen = battle.units.filter(({ at, hidden }) => at !== null && at !== AWAY && !hidden);
    const crowdsOf = (key: string, groups: readonly Unit[][]): Crowd[] =>
      groups.map((units) => {
        const place = placeName(view, units[0]?.at);
        return { label: t(key, { at: place }), place, ids: idsOf(units) };
      });
    return [
      ...crowdsOf("gridless.wholePlace", [...groupBy(seen, ({ at }) => at).values()]),
      ...crowdsOf("gridless.wholeHuddle", huddlesAmong(battle.board, seen)),
    ];
  },

  stats(view, unit) {
    const { battle, t } = view;
    if (!isPresent(unit)) return [];
    if (unit.object) return budgetStats(view, unit);
    const foes = idsOf([...new Set(foesOf(battle, unit))]);
    const { speed } = unit;
    return [
      ...budgetStats(view, unit),
      {
        label: t("gridless.speed"),
        value: t(speed > 1 ? "gridless.fast" : "gridless.ordinary", { speed }),
        headline: speed > 1,
      },
      ...(foes.length > 0 ? [{ label: t("gridless.engagedWith"), value: listNames(view, foes) }] : []),
    ];
  },

  terrain: {
    switches: SWITCHES,
    places(view) {
      const usual = namedPlaces(view).map(({ at }) => String(at));
      const places = new Set([
        ...usual.filter((at) => at !== AWAY),
        ...(view.battle.terrain ?? []).map(({ at }) => at),
      ]);
      return [...places].map((at) => ({ at, label: placeName(view, at) }));
    },
  },

  setupFields({ layout }) {
    const board = boardOf(layout);
    return { board, terrain: terrainFor(board, layout) };
  },

  portableLayout,
  canShrink(layout) {
    const { method, isMapless = false, zones } = layoutOf(layout);
    return method !== "zones" || (isMapless && !zones.some(({ points }) => points));
  },
  extentOf({ frame, layout }) {
    const { method, zones } = layoutOf(layout);
    if (method !== "zones") return undefined;
    const drawn = zones.flatMap(({ points, parts = [] }) => [points ?? cornersOf(frame), ...parts].flat());
    return drawn.length > 0 ? boundsOf(drawn) : frame;
  },
  entryPlace: ({ board }, boardFrame, point) => placeUnder(board, boardFrame, point),

  rangeName: ({ battle, t }, unit, other) => t(`range.${rangeOf(battle, unit, other)}`),
  placeName,
  wordEvent,
  describeChoice,
  prompts,
  corrections,
  queueControls,
  draw,
  decorate,
  huddles: ({ battle }) => huddlesAmong(battle.board, battle.units),
  arrange,
  outline,
  drop,
};
