import * as v from "valibot";
import { isTurnHeld } from "../../authority/follow-tracker";
import type { HostSnapshot, TrackerMove, TrackerStop } from "../../authority/host-view";
import { readOr, type Changes, type Records } from "../../authority/records";
import { findUnit, isActive, isPresent, isSeating, type Battle, type Unit } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits, isNobodysTurn, possibleSuccessors } from "../../engine/turns";
import type { MapToken } from "../../presentation/gridless/tokens";
import { unknownNamer } from "../../presentation/perspective";
import { centreOf } from "../../presentation/shapes";
import { wordBareProblem } from "../../presentation/wording";
import type { Command } from "../../rules";
import { snapshotOf, type Fight, type TurnKeeper } from "../combat/fight";
import { MODULE_ID, notify, t } from "../core/module";
import { settingOf } from "../neighbours";
import type { SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";

/** A unit's token, with its first combatant. */
export interface Row {
  readonly id: string;
  readonly combatant: Combatant;
  /** One combatant for each turn that the unit has in a round. */
  readonly combatants: readonly Combatant[];
  readonly token: TokenDocument;
}

/** In the tracker's order. A combatant with no token on the scene is left out. */
export function rowsOf(combat: Combat, scene: Scene): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const combatant of combat.turns) {
    const token = combatant.sceneId === scene.id ? scene.tokens.get(combatant.tokenId ?? "") : undefined;
    if (!token?.id) continue;
    const combatants = [...(rows.get(token.id)?.combatants ?? []), combatant];
    rows.set(token.id, { id: token.id, combatant: combatants[0] ?? combatant, combatants, token });
  }
  return rows;
}

/** The index of a combatant among its unit's rows, or -1. */
export const nthRow = (rows: ReadonlyMap<string, Row>, combatant: Combatant): number =>
  rows.get(combatant.tokenId ?? "")?.combatants.indexOf(combatant) ?? -1;

export const isLeftOut = (rows: ReadonlyMap<string, Row>, combatant: Combatant): boolean => nthRow(rows, combatant) < 0;

export const isHidden = ({ token, combatants }: Omit<Row, "combatant">): boolean =>
  token.hidden || !!combatants[0]?.hidden;

export const objectName = ({ name }: TokenDocument): string => name.slice(0, MAX_TEXT_LENGTH);

export function objectTokenOf(token: TokenDocument): MapToken {
  return { id: token.id ?? "", name: objectName(token), hidden: token.hidden, centre: centreOf(boxOf(token)) };
}

/** The tokens that the GM has made objects for the scene's next fight. */
export function preparedObjects({ scene, setup }: SetupContext): TokenDocument[] {
  return setup.rules === "gridless" ? (setup.objects ?? []).flatMap((id) => scene.tokens.get(id) ?? []) : [];
}

/** The tokens of the battle's objects that have no row. */
export function objectsIn(battle: Battle, scene: Scene, rows: ReadonlyMap<string, Row>): TokenDocument[] {
  const objects = battle.units.filter((unit) => unit.object && isPresent(unit) && !rows.has(unit.id));
  return objects.flatMap(({ id }) => scene.tokens.get(id) ?? []);
}

/** A unit that the battle has seen on the scene. An object has no combatants. */
export interface ShownUnit extends Omit<Row, "combatant"> {
  readonly unit: Unit;
  readonly last: HostSnapshot;
}

export function shownUnits({ combat, scene, battle, ledger }: Fight): ShownUnit[] {
  const rows = rowsOf(combat, scene);
  const objects = objectsIn(battle, scene, rows).map((token) => ({ id: token.id ?? "", token, combatants: [] }));
  return [...rows.values(), ...objects].flatMap(({ id, token, combatants }) => {
    const [unit, last] = [findUnit(battle, id), snapshotOf(ledger.records, id)];
    return unit && last ? { id, token, combatants, unit, last } : [];
  });
}

export function registerNameSetting(): void {
  game.settings.register(MODULE_ID, "concealNames", {
    name: "BATTLEZONES.names.conceal",
    hint: "BATTLEZONES.names.concealHint",
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
  });
}

/** Whether to conceal NPC names: by our setting or pf2e's. Foundry's own tracker shows every name. */
const nameplatesConceal = (): boolean =>
  game.settings.get(MODULE_ID, "concealNames") || settingOf("pf2e", "metagame_tokenSetsNameVisibility") === true;

function isNameless({ combatant, token }: Row): boolean {
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  const isOnNameplate = token.displayName === HOVER || token.displayName === ALWAYS;
  return !combatant._source.name && !isOnNameplate && !token.actor?.hasPlayerOwner;
}

/** Returns a function that gives each unit's public name. The battle never stores a concealed name. */
export function unitNamer(rows: readonly Row[], battle: Battle | null): (row: Row) => string {
  const nameless = new Set(nameplatesConceal() ? rows.filter(isNameless) : []);
  const unknownName = unknownNamer(t, battle, nameless.size);
  return (row) =>
    nameless.has(row)
      ? unknownName(row.id, isHidden(row))
      : (row.combatant._source.name || row.token.name).slice(0, MAX_TEXT_LENGTH);
}

export interface Position {
  readonly round: number;
  /** Null is nobody's turn. */
  readonly turn: number | null;
}

// The last seen position. It stores the combatant's id, since `turn` shifts whenever an initiative changes.
const seenSchema = v.object({
  round: v.number(),
  /** Empty for nobody. */
  combatant: v.string(),
  /** Whether that was the first row. */
  top: v.optional(v.boolean()),
  /** The token that had the turn, according to the game system's `TurnKeeper`. */
  holder: v.nullish(v.string(), null),
});

type Seen = v.InferOutput<typeof seenSchema> & Position;

/** Whether the table says who is next, so that the order of the rows means nothing. */
export const areTurnsChosen = (battle: Battle): boolean => turnOrderOf(battle).nextChosenBy !== "order";

export const positionOf = ({ round, turn }: Combat): Position => ({ round, turn: turn ?? null });
export const comparePositions = (a: Position, b: Position): number =>
  a.round - b.round || (a.turn ?? -1) - (b.turn ?? -1);
export const rowAt = (combat: Combat, { turn }: Position): Combatant | undefined => combat.turns[turn ?? -1];

/** Where an update takes the tracker. */
export function landingOf(combat: Combat, { round, turn }: Combat.UpdateData): Position {
  return { round: round ?? combat.round, turn: turn === undefined ? positionOf(combat).turn : turn };
}

export function seenChange(combat: Combat, position: Position, keeper?: TurnKeeper): Changes {
  const combatant = rowAt(combat, position)?.id ?? "";
  const top = position.turn === 0 || undefined;
  return { tracker: JSON.stringify({ round: position.round, combatant, top, holder: keeper?.holderOf(combat) }) };
}

/** The tracker's position when the battle last saw it. The turn is -1 if that combatant has been deleted. */
export function lastSeen(combat: Combat, records: Records): Seen | null {
  const seen = readOr(seenSchema, records, "tracker", null);
  return seen && { ...seen, turn: seen.combatant ? combat.turns.findIndex(({ id }) => id === seen.combatant) : null };
}

/** A position and those after (or before) it, for a little over a round. */
function* walk(combat: Combat, from: Position, way: 1 | -1): Generator<Position> {
  const { length } = combat.turns;
  for (let step = 0; step <= length && length > 0; step++) {
    const index = from.round * length + (from.turn ?? 0) + step * way;
    if (index >= length) yield { round: Math.floor(index / length), turn: index % length };
  }
}

export function positionOfTurn(
  { combat, scene }: Pick<Fight, "combat" | "scene">,
  battle: Battle,
): Position | undefined {
  const rows = rowsOf(combat, scene);
  const [row] = actingUnits(battle).flatMap(({ id }) => rows.get(id) ?? []);
  if (!row) return isNobodysTurn(battle) ? { round: battle.round, turn: null } : undefined;
  return { round: battle.round, turn: combat.turns.indexOf(row.combatants[battle.turn.slot ?? 0] ?? row.combatant) };
}

/** The tracker's position after a command moved the turn. It stops early at a non-unit row, such as a lair action. */
export function positionAfter(fight: Fight, battle: Battle): Position | undefined {
  const { combat } = fight;
  const [before, after] = [positionOfTurn(fight, fight.battle), positionOfTurn(fight, battle)];
  if (!after || (before && comparePositions(before, after) === 0)) return undefined;
  // Enabled in mid-combat: the battle will catch up with the tracker instead.
  const begins = isSeating(fight.battle);
  if (begins && combat.round > 1) return undefined;
  if (!turnOrderOf(battle).followsRows || after.turn === null || before?.turn === null) return after;
  const rows = rowsOf(combat, fight.scene);
  const ahead = begins
    ? [...walk(combat, { round: 1, turn: 0 }, 1)]
    : [...walk(combat, positionOf(combat), 1)].slice(1);
  const onTheWay = ahead.filter((position) => comparePositions(position, after) < 0);
  const stop = onTheWay.find((position) => {
    const combatant = rowAt(combat, position);
    return combatant && isLeftOut(rows, combatant) && !combatant.isDefeated;
  });
  return stop ?? after;
}

// The tracker's turn is an index. One that is written while rows are being deleted or added points at another row.

const DELETION_TIMEOUT = 1500;

/** Waits for Foundry to delete the rows of deleted tokens, which it does afterwards with one request each. */
export async function awaitDeletedRows({ combat, scene, battle }: Fight): Promise<void> {
  const isLeaving = ({ sceneId, tokenId }: Combatant): boolean => {
    const unit = sceneId === scene.id && !scene.tokens.has(tokenId ?? "") && findUnit(battle, tokenId ?? "");
    return !!unit && isPresent(unit);
  };
  if (!combat.combatants.some(isLeaving)) return;
  let hook = 0;
  await new Promise<void>((resume) => {
    hook = Hooks.on("deleteCombatant", () => void (combat.combatants.some(isLeaving) || resume()));
    setTimeout(resume, DELETION_TIMEOUT);
  });
  Hooks.off("deleteCombatant", hook);
}

/** The intended tracker position, if rows were added or deleted during a save and the index now points elsewhere. */
export function positionMissed(fight: Fight): Position | undefined {
  const { combat, battle, ledger, keeper } = fight;
  const seen = keeper || isSeating(battle) ? null : lastSeen(combat, ledger.records);
  const meant = seen?.turn === -1 ? positionOfTurn(fight, battle) : seen;
  return meant && meant.turn !== positionOf(combat).turn ? { round: meant.round, turn: meant.turn } : undefined;
}

/** Whether the tracker shows nobody, or a row that is no unit, such as a lair action. */
function isBetweenUnits({ combat, scene }: Fight): boolean {
  const shown = rowAt(combat, positionOf(combat));
  return !shown || isLeftOut(rowsOf(combat, scene), shown);
}

function isAsSeen(combat: Combat, position: Position, seen: Seen | null): boolean {
  return seen?.round === position.round && seen.combatant === (rowAt(combat, position)?.id ?? "");
}

function keeperMove({ combat }: Fight, keeper: TurnKeeper, seen: Seen | null): TrackerMove | undefined {
  const { round } = combat;
  const unit = keeper.holderOf(combat);
  if (isAsSeen(combat, positionOf(combat), seen) && unit === seen?.holder) return undefined;
  // If the holder is no unit, the turn is nobody's.
  return { from: seen && (seen.holder ?? ""), forwards: true, ahead: unit ? [{ unit, round }] : [], nobodyIn: round };
}

function stopsFrom({ combat, scene }: Fight, from: Position, way: 1 | -1): TrackerStop[] {
  const rows = rowsOf(combat, scene);
  return [...walk(combat, from, way)].flatMap(({ round, turn }) => {
    const combatant = combat.turns[turn ?? -1];
    const nth = combatant ? nthRow(rows, combatant) : -1;
    return combatant?.tokenId && nth >= 0 ? [{ unit: combatant.tokenId, round, nth }] : [];
  });
}

/** How the tracker has moved since the battle last saw it, if at all. */
export function trackerMoveOf(fight: Fight): TrackerMove | undefined {
  const { combat, battle, ledger, keeper } = fight;
  if (isSeating(battle)) return undefined;
  const now = positionOf(combat);
  const seen = lastSeen(combat, ledger.records);
  if (keeper) return keeperMove(fight, keeper, seen);
  if (isAsSeen(combat, now, seen)) return undefined;
  // Begin Combat shows the first row, which gives nobody a free turn.
  if (!seen && turnOrderOf(battle).nextChosenBy === "taker" && now.round === 1 && now.turn === 0)
    return { from: null, forwards: true, ahead: [] };
  // A game system that re-sorts at the start of a round puts another row on top. That is not a step back.
  const isResorted = !!seen?.top && now.turn === 0 && now.round === seen.round;
  const forwards = !seen || isResorted || comparePositions(now, seen) > 0;
  const move = { from: seen && (rowAt(combat, seen)?.tokenId ?? ""), forwards };
  const isBetween = isBetweenUnits(fight);
  if (now.turn === null || (isBetween && areTurnsChosen(battle))) return { ...move, ahead: [], nobodyIn: now.round };
  // At a row that is no unit, the battle waits at the next unit.
  return { ...move, ahead: stopsFrom(fight, now, forwards || isBetween ? 1 : -1) };
}

/** Where the tracker belongs after the battle has followed its move and become `after`. */
export function positionOnceFollowed(fight: Fight, after: Battle, holdsTurn: boolean): Position {
  const { combat, keeper } = fight;
  const now = positionOf(combat);
  const showsTurn = after.round === now.round && findUnit(after, rowAt(combat, now)?.tokenId ?? "")?.acting;
  const staysPut = turnOrderOf(after).sharesTurns
    ? now.turn === null
    : isBetweenUnits(fight) || (areTurnsChosen(after) && showsTurn);
  return keeper || (staysPut && !holdsTurn) ? now : (positionOfTurn(fight, after) ?? now);
}

/**
 * For `preUpdateCombat`: vetoes a player's move of the tracker that the battle would revert, before the game system
 * ends the turn. A GM's updates always pass, since they include the module's own saves.
 */
export function mayMoveTracker({ combat, battle, ledger }: Fight, changes: Combat.UpdateData): boolean {
  if (game.user.isGM || !("turn" in changes || "round" in changes)) return true;
  const to = landingOf(combat, changes);
  // Going back a round is vetoed too: before round 1 there would be no fight left to revert it.
  if (!isTurnHeld(battle) && to.round >= combat.round) return true;
  if (isAsSeen(combat, to, lastSeen(combat, ledger.records))) return true;
  notify("warn", wordBareProblem(t, { code: isTurnHeld(battle) ? "answerAwaited" : "onlyEndTurn" }));
  return false;
}

// Foundry's Next Turn and Next Round ignore our turn orders. These `preUpdateCombat` handlers correct them.

/** 1 or -1 if the update comes from a tracker button, under a turn order in which the table picks who is next. */
function buttonDirection({ battle, keeper }: Fight, changes: Combat.UpdateData, options: object): unknown {
  const isButton = areTurnsChosen(battle) && !keeper && !isSeating(battle) && !("flags" in changes);
  return isButton ? Reflect.get(options, "direction") : undefined;
}

/** On the last row, Next Turn and Next Round send the same update. Assume Next Turn, which skips nobody. */
function isNextTurn(combat: Combat, to: Position): boolean {
  if (combat.turn === null) return to.round === combat.round;
  const rest = combat.turns.slice(combat.turn + 1);
  return to.round === combat.round || rest.every(({ isDefeated }) => isDefeated && combat.settings.skipDefeated);
}

/**
 * The command to send in place of Next Turn: under popcorn when the next row is not the next to act, and under free turns
 * for a player, who may end a turn but not give one.
 */
export function commandForButton(fight: Fight, changes: Combat.UpdateData, options: object): Command | undefined {
  const { combat, battle } = fight;
  const to = landingOf(combat, changes);
  const [holder] = actingUnits(battle);
  if (buttonDirection(fight, changes, options) !== 1 || !isNextTurn(combat, to)) return undefined;
  const ending = holder && ({ type: "endTurn", unit: holder.id } as const);
  if (turnOrderOf(battle).nextChosenBy === "taker") return game.user.isGM ? undefined : ending;
  const successors = possibleSuccessors(battle);
  const round = battle.round + (turnOrderOf(battle).yetToAct(battle).length > 0 ? 0 : 1);
  const isNext =
    to.round === round && successors.some((unit) => isActive(unit) && unit.id === rowAt(combat, to)?.tokenId);
  return isNext ? undefined : (ending ?? { type: "endPhase" });
}

/** Under free turns, a new round starts with no current row. */
export function openRoundToAll(fight: Fight, changes: Combat.UpdateData, options: object): void {
  const { combat, battle } = fight;
  const changesRound = buttonDirection(fight, changes, options) && landingOf(combat, changes).round !== combat.round;
  if (changesRound && turnOrderOf(battle).nextChosenBy === "taker") Object.assign(changes, { turn: null });
}
