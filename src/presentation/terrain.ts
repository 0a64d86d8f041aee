import * as v from "valibot";
import { findUnit, type Battle, type Unit } from "../engine/battle";
import { terrainAt, withTerrain } from "../engine/terrain";
import { idsIn, terrainListSchema, type BattleEvent, type Terrain, type Traits } from "../engine/vocabulary";
import { check, type AnyCommand, type Choice, type Command } from "../rules";
import { lineTerrainSchema } from "../rules/lines/state";
import { RANKS } from "./labels";
import { listNames, type Perspective, type Translate } from "./perspective";
import type { Stat } from "./presenter";
import {
  circleAround,
  clamp,
  COLORS,
  edged,
  plaque,
  plaqueWidth,
  polygon,
  type Point,
  type Rect,
  type Shape,
} from "./shapes";

// A hazard is the GM's own words, such as "1d6 fire" or "Acid, 2d4 + 1".

export interface HazardRoll {
  readonly formula: string;
  readonly text: string;
}

const TIMES = String.raw`\s*[x\u00d7*]\s*`;
/** A distance, a time or a share is not added to the damage. */
const NO_UNIT = String.raw`(?!(?:\.|${TIMES})?\d|\s*(?:[%']|(?:ft|feet|foot|m|met(?:er|re)s?|squares?|rounds?|turns?)\b))`;
/** Such as "x 10" or "/2", but not the "/10 ft" of a fall. */
const FACTOR = String.raw`(?:${TIMES}[1-9]\d{0,3}(?![.,d]?\d)|\s*/\s*[1-9]\d?(?!d\d)${NO_UNIT})`;
const COUNT = String.raw`(?<!dc ?)[1-9]\d{0,2}`;
const KEPT = String.raw`(?:[kd][hl]\d{0,2}|k\d\d?)(?![a-wyz])`;
/** Such as "2d6", "2 D6", "d%", "4d6kh3" or "3d6 x 10". "2d6r1" means different things to the hosts, and is left as words. */
const DICE = String.raw`(?<!\w|\d\.)(?:${COUNT}${TIMES})?(?:${COUNT} ?)?d(?:[1-9]\d{0,2}|%)(?:${KEPT})?(?:${FACTOR}|(?!\d|[a-z]{1,2}\d))`;
const TERM = String.raw`(?:${DICE}|\b\d{1,3}(?:${FACTOR}|\b))`;
const PLUS = String.raw`(?:\+|\bplus\b)`;
const MINUS = String.raw`[\u2212\u2013-]`;
/** A kind of damage may be named on either side of a plus, as in "1d6 fire + 1d4 smoke" or "Fire 1d6 + smoke 1d4". */
const ADDED = String.raw`[^\d+,;.]*?${PLUS}(?:\s*${TERM}|[^\d+,;.]*?${DICE})`;
const TERMS = String.raw`(?:(?<!\w|dc ?)\d{1,3}\s*${PLUS}\s*)?${DICE}(?:(?:${ADDED}|\s*${MINUS}\s*${TERM})${NO_UNIT}){0,9}`;
/** Captures a bracketed sum and its factor, as in "(2d6 + 3) x 2". */
const SUM = new RegExp(String.raw`\((${TERMS})\)(${FACTOR})|${TERMS}`, "gi");
const SIGNED_TERM = new RegExp(String.raw`(${MINUS}\s*)?(${TERM})`, "gi");

const plain = (term: string): string =>
  term
    .toLowerCase()
    .replace(/\s/g, "")
    .replace(/[x\u00d7]/g, "*")
    .replace("%", "100")
    .replace(/(?<!\d)d/, "1d")
    .replace(/k(?=\d)/, "kh")
    .replace(/[hl](?!\d)/, "$&1");

function formulaOf([sum, bracketed = sum, factor]: RegExpMatchArray): string {
  const terms = [...bracketed.matchAll(SIGNED_TERM)].map(([, minus, term = ""]) => (minus ? "-" : "+") + plain(term));
  const formula = terms.join("").slice(1);
  return factor ? `(${formula})${plain(factor)}` : formula;
}

/**
 * The rolls in a hazard's words, in a form that every host can roll. Only a plus or a minus joins dice, so that
 * "1d6 fire for 1d4 rounds" is two rolls.
 */
export const formulasIn = (text: string): string[] => [...text.matchAll(SUM)].map(formulaOf);

/** The words between the terms of a sum, with commas for its pluses. */
function kindsIn(sum: string): string {
  const words = sum.replace(SIGNED_TERM, "").replace(new RegExp(PLUS, "gi"), ",");
  return words.replace(/^[\s,]+/, "");
}

/** A hazard's text without its dice: "1d6 fire" gives "fire". */
export function hazardName(t: Translate, text: string): string {
  const rest = text
    .replace(SUM, (sum, bracketed?: string) => ` ${kindsIn(bracketed ?? sum)} `)
    .replace(/\(\s*\)|\[[\s[\]]*\]/g, " ")
    .replace(/\s+/g, " ")
    .replace(/ ?,[ ,]*/g, ", ");
  return rest.replace(/^[\s,:;-]+|[\s,:;-]+$/g, "") || t("terrain.someHazard");
}

/** The rolls of the hazards among these events. */
export function hazardRolls(events: readonly BattleEvent[]): HazardRoll[] {
  const texts = new Set(events.flatMap((event) => (event.type === "hazard" ? [event.text] : [])));
  return [...texts].flatMap((text) => formulasIn(text).map((formula) => ({ formula, text })));
}

export const SWITCHES = ["cover", "dark", "difficult"] as const;

/** Short names for the traits that affect the rules. */
function traitNames(t: Translate, traits: Traits): string[] {
  const names = SWITCHES.filter((name) => traits[name]).map((name) => t(`terrain.trait.${name}`));
  return traits.hazard ? [...names, traits.hazard] : names;
}

/** The traits, with the notes that the viewer may read. */
function describeTerrain({ t, viewer }: Pick<Perspective, "t" | "viewer">, traits: Traits = {}): string {
  const { note, gmNote } = traits;
  const secret = viewer.isGM && gmNote && t("terrain.secretNote", { note: gmNote });
  return [...traitNames(t, traits), note, secret].filter(Boolean).join(" · ");
}

export function terrainStats(view: Perspective, unit: Unit): Stat[] {
  const value = describeTerrain(view, terrainAt(view.battle, unit));
  return value ? [{ label: view.t("terrain.title"), value, headline: true }] : [];
}

/** How terrain affects a choice, such as cover or a hazard on the way. */
export function terrainRemark(view: Perspective, { command, verdict }: Choice<AnyCommand>): string | undefined {
  const { battle, t } = view;
  if (!verdict.ok) return undefined;
  const covered = idsIn(verdict.cover);
  if (covered.length > 0) {
    const isEveryone = covered.length === new Set(idsIn(command.targets)).size;
    return isEveryone ? t("terrain.inCover") : t("terrain.someInCover", { units: listNames(view, covered) });
  }
  if (!verdict.hazards) return undefined;
  const side = findUnit(battle, command.unit ?? "")?.side;
  const names = idsIn(verdict.hazards).map((at) => hazardName(t, terrainAt(battle, { at, side })?.hazard ?? ""));
  return t("terrain.through", { hazards: [...new Set(names)].join(", ") });
}

export function wordTerrainSet(
  view: Perspective,
  event: BattleEvent,
  values: Readonly<Record<string, string>>,
): string {
  const { t } = view;
  const at = values.side ? t("terrain.lineOf", values) : values.at;
  const traits = describeTerrain(view, event.traits);
  return traits ? t("event.terrainSet", { at, traits }) : t("terrain.cleared", { at });
}

// Terrain as a scene's layout holds it.

const layoutSchema = v.object({ terrain: terrainListSchema });

export function terrainIn(layout: unknown): Terrain[] {
  const read = v.safeParse(layoutSchema, layout);
  return read.success ? read.output.terrain : [];
}

/** A line's entry has a side, and a place's has none. */
export function setTerrainCommand({ side, ...entry }: Terrain): Command {
  const line = v.safeParse(lineTerrainSchema, { ...entry, side });
  return line.success ? { ...line.output, type: "setTerrain" } : { ...entry, type: "setTerrain" };
}

const spotKey = ({ at, side }: Terrain): string => `${side} ${at}`;
const fitsBoard = (battle: Battle, { at, side }: Terrain): boolean => check(battle, setTerrainCommand({ at, side })).ok;

/** The entries that turn one terrain into another. One with no traits clears its place. */
export function terrainChanges(before: readonly Terrain[], after: readonly Terrain[]): Terrain[] {
  const cleared = before.map(({ at, side }) => ({ at, ...(side && { side }) }));
  const textsOf = (terrain: readonly Terrain[]): Map<string, string> =>
    new Map(withTerrain([], terrain).map((entry) => [spotKey(entry), JSON.stringify(entry)]));
  const [was, now] = [textsOf(before), textsOf(after)];
  const latest = new Map([...cleared, ...after].map((entry) => [spotKey(entry), entry]));
  return [...latest].flatMap(([key, entry]) => (was.get(key) === now.get(key) ? [] : entry));
}

const terrainOnBoard = (battle: Battle, layout: unknown): Terrain[] =>
  terrainIn(layout).filter((entry) => fitsBoard(battle, entry));

/** The layout with the battle's terrain. Entries for places not on this board, as under another method, are kept. */
export function withTerrainOf(battle: Battle, layout: unknown): unknown {
  const changes = battle.terrain ? terrainChanges(terrainOnBoard(battle, layout), battle.terrain) : [];
  return changes.length > 0 ? { ...Object(layout), terrain: withTerrain(terrainIn(layout), changes) } : layout;
}

/** The commands that give a battle the terrain of another scene's layout. */
export const terrainCommands = (battle: Battle, layout: unknown): Command[] =>
  terrainChanges(battle.terrain ?? [], terrainOnBoard(battle, layout)).map(setTerrainCommand);

// Each trait has a pattern of its own and is named in words, so that none depends on its colour.

/** A line or place as drawn. */
export interface Ground {
  readonly points: readonly Point[];
  readonly floor: Rect;
}

const COVER = "#e4dcc6";
const DIFFICULT = "#c9b27c";
const HAZARD = "#ff6a3d";
const SECRET = "#cdb2ff";
const MAX_REPEATS = 24;
const LONGEST_LABEL = 44;

/** Repeats a motif along a horizontal line. The motif's points run from 0 to 1, across and upwards. */
function repeatMotif(
  { x, width }: Rect,
  y: number,
  size: number,
  motif: readonly (readonly [number, number])[],
): Point[] {
  const repeats = clamp(Math.round(width / size), 1, MAX_REPEATS);
  return Array.from({ length: repeats }, (_, repeat) =>
    motif.map(([across, up]) => ({ x: x + (width * (repeat + across)) / repeats, y: y - up * size })),
  ).flat();
}

function darkness({ points, floor }: Ground, size: number): Shape[] {
  const centre = { x: floor.x + floor.width - size, y: floor.y + size };
  const outer = circleAround(centre, size * 0.6, 16).slice(4, 13);
  const inner = outer.map(({ x, y }) => ({ x: centre.x + (x - centre.x) * 0.35, y })).reverse();
  return [
    polygon(points, { fill: "#05060a", fillOpacity: 0.6 }),
    polygon([...outer, ...inner], { fill: COLORS.paper }),
  ];
}

/** A battlement across the top. */
export function battlement(floor: Rect, size: number): Shape[] {
  // prettier-ignore
  const merlon = [[0, 0], [0.2, 0], [0.2, 0.4], [0.8, 0.4], [0.8, 0], [1, 0]] as const;
  return edged(repeatMotif(floor, floor.y + size * 0.7, size, merlon), COVER, size * 0.1);
}

/** Ruts across the middle. */
function ruts({ floor }: Ground, size: number): Shape[] {
  // prettier-ignore
  const wave = [[0, 0], [0.25, 0.16], [0.75, -0.16], [1, 0]] as const;
  return [0.35, 0.5, 0.65].flatMap((share) =>
    edged(repeatMotif(floor, floor.y + floor.height * share, size, wave), DIFFICULT, size * 0.06),
  );
}

/** Spikes along the bottom. */
function spikes({ floor }: Ground, size: number): Shape[] {
  // prettier-ignore
  const spike = [[0, 0], [0.5, 1.1], [1, 0]] as const;
  const points = repeatMotif(floor, floor.y + floor.height, size, spike);
  return [polygon(points, { fill: HAZARD, fillOpacity: 0.7, stroke: COLORS.ink, strokeWidth: size * 0.05 })];
}

const shortened = (text: string): string =>
  [...text].length > LONGEST_LABEL ? `${[...text].slice(0, LONGEST_LABEL - 1).join("")}…` : text;

/** Captions go in the lower left corner, clear of links at the middle of an edge. */
function captions(t: Translate, terrain: Terrain, { floor }: Ground, size: number, isGM: boolean): Shape[] {
  const { note, gmNote } = terrain;
  const lines: [text: string | undefined, color: string][] = [
    [traitNames(t, terrain).join(" · "), COLORS.paper],
    [note, COLORS.acting],
    [isGM && gmNote ? t("terrain.secretNote", { note: gmNote }) : undefined, SECRET],
  ];
  return lines
    .filter(([text]) => text)
    .reverse()
    .flatMap(([text = "", color], index) => {
      const width = Math.min(floor.width, plaqueWidth(shortened(text), size * 0.62));
      const centre = { x: floor.x + width / 2, y: floor.y + floor.height - size * (0.45 + index * 0.8) };
      return plaque(centre, shortened(text), size * 0.62, color, { maxWidth: floor.width, rank: RANKS.terrain });
    });
}

export function drawTerrain(t: Translate, terrain: Terrain, ground: Ground, cell: number, isGM: boolean): Shape[] {
  const size = Math.min(cell * 0.5, ground.floor.height / 3, ground.floor.width / 3);
  return [
    ...(terrain.dark ? darkness(ground, size) : []),
    ...(terrain.difficult ? ruts(ground, size) : []),
    ...(terrain.cover ? battlement(ground.floor, size) : []),
    ...(terrain.hazard ? spikes(ground, size) : []),
    ...captions(t, terrain, ground, size, isGM),
  ];
}
