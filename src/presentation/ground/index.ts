import { findUnit } from "../../engine/battle";
import { distance } from "../../rules/ground/grid";
import { CONSEQUENCES, type GroundBattle } from "../../rules/ground/state";
import { fullHp } from "../../rules/ground/stats";
import { knowsSide } from "../perspective";
import type { Presenter, RuleText } from "../presenter";
import { TURN_ORDER_OPTION } from "../rules-view";
import { cornersOf, inset } from "../shapes";
import { drawGrid, drawMarks } from "./drawing";
import { fitToSquares, portableLayout, setupFields } from "./layout";
import { approvalButtons, groundPrompts, objectiveResults } from "./prompts";
import { declaredStats, groundCorrections, groundStats } from "./sheet";
import { dropOnSquares, entrySquare, fanOut, rectOf } from "./tokens";
import {
  describeGroundChoice,
  isSquare,
  routeLines,
  squareName,
  typesKnownTo,
  wordGroundEvent,
  type GroundView,
} from "./words";

/** In the order of the rules window. */
const RULES: readonly RuleText[] = [
  { key: "ground.declaration" },
  { key: "ground.masteries" },
  { key: "ground.attack" },
  { key: "ground.hits", ours: true },
  { key: "ground.turn", ours: true },
  { key: "ground.blocking" },
  { key: "ground.cover", ours: true },
  { key: "ground.melee" },
  { key: "ground.transport", ours: true },
  { key: "ground.boarding", ours: true },
  { key: "ground.heavyWeapons" },
  { key: "ground.walker" },
  { key: "ground.walkerMore", ours: true },
  { key: "ground.artillery" },
  { key: "ground.spotting", ours: true },
  { key: "ground.special" },
  { key: "ground.duration", ours: true },
  { key: "ground.zeroHp", ours: true },
  { key: "ground.consent" },
  { key: "ground.objectives" },
  { key: "ground.air" },
];

function knownFields(view: GroundView): Partial<GroundBattle> {
  const { battle, viewer } = view;
  const { units, march, expired, objectives, unitTypes } = battle;
  const isKnown = (id: string | null): boolean => !!findUnit(battle, id ?? "");
  const types = new Set(typesKnownTo(view).map(({ id }) => id));
  return {
    units: units.map((unit) => ({
      ...unit,
      aboard: isKnown(unit.aboard) ? unit.aboard : null,
      boarded: isKnown(unit.boarded) ? unit.boarded : null,
      note: unit.noteIsPublic || viewer.owns(unit.id) ? unit.note : "",
      unused: unit.unused.filter(({ type = unit.type }) => types.has(type)),
    })),
    unitTypes: unitTypes.filter(({ id }) => types.has(id)),
    march: march && isKnown(march.unit) ? { ...march, answered: march.answered.filter(isKnown) } : null,
    expired: expired && { ...expired, effects: expired.effects.filter(([id]) => isKnown(id)) },
    objectives: objectives.map((each) => ({
      ...each,
      progress: each.progress.filter(([side]) => knowsSide(view, side)),
    })),
  };
}

export const groundPresenter: Presenter<GroundBattle> = {
  options: [
    TURN_ORDER_OPTION,
    { name: "consequence", initial: "missTurn", choices: CONSEQUENCES },
    { name: "retreatDistance", initial: 2, min: 0, max: 20 },
    { name: "diagonals", initial: 1, choices: [1, 2] },
    { name: "speederBonus", initial: 2, min: -20, max: 20 },
    { name: "facing", initial: false },
  ],
  actions: [
    { key: "seat", icon: "location-dot" },
    { key: "retreat", icon: "person-running" },
    { key: "move", icon: "arrows-up-down-left-right", lit: true, whenNone: "noMoveLeft" },
    { key: "turn", icon: "rotate" },
    { key: "attack", icon: "crosshairs", aimed: true },
    { key: "shell", icon: "explosion" },
    { key: "board", icon: "dungeon" },
    { key: "embark", icon: "right-to-bracket" },
    { key: "disembark", icon: "right-from-bracket", direct: true },
    { key: "requestSpecial", icon: "wand-sparkles", direct: true },
    { key: "cancelSpecial", icon: "xmark", direct: true },
    { key: "endTurn", icon: "hourglass-end", direct: true },
  ],

  rules: ({ consequence, diagonals, facing }) => [
    ...RULES,
    { key: `ground.${String(consequence)}`, ours: true },
    { key: `ground.diagonals${String(diagonals)}`, ours: true },
    ...(facing ? [{ key: "ground.facing" }, { key: "ground.turning", ours: true }] : []),
  ],

  placeName: ({ t }, at) => (isSquare(at) ? squareName(at) : t("unit.unseated")),
  wordEvent: wordGroundEvent,
  actionOf({ type, square, boarding }) {
    if (type !== "attack") return undefined;
    if (square) return "shell";
    return boarding ? "board" : "attack";
  },
  describeChoice: describeGroundChoice,
  prompts: groundPrompts,
  objectives: objectiveResults,
  stats: groundStats,
  declaredStats,
  routeLines,
  knownFields,
  healthOf({ battle }, unit) {
    const max = fullHp(battle, unit);
    return { value: unit.hp, max, percent: Math.round((100 * unit.hp) / max) };
  },
  corrections: groundCorrections,

  rangeName: ({ battle, t }, { at: from }, { at }) =>
    from && at ? t("ground.rangeTo", { square: squareName(at), range: distance(battle, from, at) }) : "",

  queueControls: approvalButtons,
  fitToMap: fitToSquares,
  setupFields,
  portableLayout,
  entryPlace: entrySquare,
  draw: drawGrid,
  decorate: drawMarks,
  arrange: fanOut,
  outline: (_battle, boardFrame, _unit, at) =>
    isSquare(at) ? cornersOf(inset(rectOf(boardFrame, at), boardFrame.cell * 0.06)) : [],
  drop: dropOnSquares,
};
