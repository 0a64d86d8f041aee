import { idsOf, isPresent, type Unit } from "../../engine/battle";
import { AWAY } from "../../rules/gridless/board";
import { foesOf } from "../../rules/gridless/engagement";
import { isTight, placesOf } from "../../rules/gridless/places";
import { rangeOf } from "../../rules/gridless/range";
import type { GridlessBattle } from "../../rules/gridless/state";
import { budgetOptions, budgetRules, budgetStats } from "../budget-view";
import type { RuleText } from "../controls";
import { listNames } from "../perspective";
import type { Crowd, Presenter } from "../presenter";
import { arrange, groupBy } from "./arranging";
import { corrections, queueControls } from "./corrections";
import { draw } from "./drawing";
import { drop, outline } from "./dropping";
import { boardOf } from "./layout";
import { decorate } from "./marks";
import { describeChoice, placeName, wordEvent } from "./names";
import { FAR, isFar, placeAt, ringOf } from "./plots";
import { prompts } from "./prompts";

/** In the order of the rules window. */
const RULES: readonly RuleText[] = [
  { key: "gridless.range" },
  { key: "gridless.reach" },
  { key: "gridless.spells", ours: true },
  { key: "gridless.huddles" },
  { key: "gridless.circles" },
  { key: "gridless.sectors", ours: true },
  { key: "gridless.landmarks" },
  { key: "gridless.zones" },
  { key: "gridless.badges", ours: true },
  { key: "gridless.moving" },
  { key: "gridless.routes", ours: true },
  { key: "gridless.dropping", ours: true },
  { key: "gridless.disengage" },
  { key: "gridless.backingOff", ours: true },
  { key: "gridless.turningTail" },
  { key: "gridless.partingCost", ours: true },
  { key: "gridless.hidden", ours: true },
  { key: "gridless.chases" },
];

export const gridlessPresenter: Presenter<GridlessBattle> = {
  options: [
    ...budgetOptions(1),
    { name: "extremePenalty", initial: "" },
    { name: "maxZones", initial: null, min: 0, max: 99 },
  ],
  actions: [
    { key: "seat", icon: "location-dot" },
    { key: "melee", icon: "hand-fist", aimed: true, lit: true },
    { key: "thrown", icon: "baseball", aimed: true },
    { key: "ranged", icon: "crosshairs", aimed: true },
    { key: "touch", icon: "hand-sparkles", aimed: true },
    { key: "spell", icon: "wand-sparkles", aimed: true },
    { key: "closeWith", icon: "people-arrows" },
    { key: "move", icon: "person-walking" },
    { key: "disengage", icon: "shield-halved" },
    { key: "other", icon: "flask", direct: true },
    { key: "endTurn", icon: "hourglass-end", direct: true },
  ],

  rules: (options) => [
    ...RULES,
    ...(options.extremePenalty ? [{ key: "gridless.penalty" }] : []),
    ...(typeof options.maxZones === "number" ? [{ key: "gridless.maxZones" }] : []),
    ...budgetRules(options),
  ],

  actionOf({ type, kind, closeTo, at }) {
    // A seat in the Far ring is at its least depth, which the GM can then edit.
    const depth = ringOf(at)?.depth;
    if (isFar(depth) && depth !== FAR) return null;
    if (type === "attack") return String(kind);
    return closeTo ? "closeWith" : undefined;
  },

  crowds(view) {
    const { battle, t } = view;
    const seen = battle.units.filter(({ at, hidden }) => at !== null && at !== AWAY && !hidden);
    const huddled = seen.filter(({ at, huddle }) => huddle > 0 && !isTight(battle.board, at ?? ""));
    const crowdsOf = (key: string, groups: ReadonlyMap<string, readonly Unit[]>): Crowd[] =>
      [...groups.values()].map((units) => ({
        label: t(key, { at: placeName(view, units[0]?.at) }),
        ids: idsOf(units),
      }));
    const places = groupBy(seen, ({ at }) => at ?? "");
    const huddles = new Map([...groupBy(huddled, ({ huddle }) => `${huddle}`)].filter(([, units]) => units.length > 1));
    return [...crowdsOf("gridless.wholePlace", places), ...crowdsOf("gridless.wholeHuddle", huddles)];
  },

  stats(view, unit) {
    const { battle, t } = view;
    if (!isPresent(unit)) return [];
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

  setupFields: ({ layout }) => ({ board: boardOf(layout) }),

  entryPlace({ board }, boardFrame, point) {
    const at = placeAt(boardFrame, board.method, point);
    return placesOf(board).has(at) ? at : AWAY;
  },

  rangeName: ({ battle, t }, unit, other) => t(`range.${rangeOf(battle, unit, other)}`),
  placeName,
  wordEvent,
  describeChoice,
  prompts,
  corrections,
  queueControls,
  draw,
  decorate,
  arrange,
  outline,
  drop,
};
