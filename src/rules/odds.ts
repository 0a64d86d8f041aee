import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import * as v from "valibot";
import { findUnit, isActive, sidesOf, type Battle, type Unit } from "../engine/battle";
import type { Intent } from "../engine/npc-orders";
import { parse, refuse, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { turnOrderOf } from "../engine/turn-orders";
import { awaitedUnits } from "../engine/turns";
import { typesWith } from "../engine/vocabulary";
import { execute, rulesOf, suggestion, type Choice, type Command } from "./index";

const MAX_ROUNDS = 30;
const MAX_RUNS = 10_000;
const ADVANCE: Intent = { stance: "advance", kinds: ["melee"] };

const requestSchema = v.object({ runs: wholeNumber(1, MAX_RUNS), seed: v.pipe(v.number(), v.finite()) });

export interface Odds {
  readonly wins: Record<string, number>;
  draws: number;
}

/**
 * `odds` is the tally so far. Each of the `steps` is one command, so a host can stop whenever the table needs it. A step
 * of `true` follows each fight.
 */
export interface Tally {
  readonly odds: Odds;
  readonly steps: Generator<true | undefined, void>;
}

/** Says what an awaited unit does. */
export type Player = (battle: Battle, unitId: string) => Choice | undefined;

const onOrders: Player = (battle, unitId) => suggestion(battle, unitId, ADVANCE);

/** A unit of the first side that is unbeaten, and one of the second, as far as there are any. */
function contenders({ units }: Battle, beaten: ReadonlySet<string | undefined>): (Unit | undefined)[] {
  const isUnbeaten = (unit: Unit): boolean => isActive(unit) && !beaten.has(unit.id);
  const first = units.find(isUnbeaten);
  return [first, units.find((unit) => unit.side !== first?.side && isUnbeaten(unit))];
}

/** While it is nobody's turn, those who have yet to act take it one by one. */
function restart(battle: Battle): Command {
  const turnOrder = turnOrderOf(battle);
  if (turnOrder.nextChosenBy !== "taker") return { type: "endPhase" };
  const [next] = turnOrder.yetToAct(battle);
  return next ? { type: "takeTurn", unit: next.id } : { type: "nextRound" };
}

/** Plays a fight out, and gives the last side with a unit that was never beaten, if any. It yields after each command. */
export function* playOut(
  start: Battle,
  d20: () => number,
  player: Player = onOrders,
): Generator<undefined, string | undefined> {
  let battle = start;
  const lastRound = start.round + MAX_ROUNDS;
  // A player's unit that retreats or misses a turn at 0 HP always returns, so its side could otherwise never lose.
  const defeats = typesWith("beaten", rulesOf(start).messages);
  const beaten = new Set<string | undefined>();
  while (battle.round <= lastRound && contenders(battle, beaten)[1]) {
    const [id] = awaitedUnits(battle, rulesOf(battle));
    const choice = id === undefined ? undefined : player(battle, id);
    const command = choice?.command ?? restart(battle);
    const faces: number[] = [];
    while (choice?.verdict.ok && faces.length < choice.verdict.dice) faces.push(d20());
    const outcome = execute(battle, command, faces);
    if (!outcome.ok) return undefined;
    battle = outcome.battle;
    for (const { type, unit } of outcome.events) if (defeats.includes(type)) beaten.add(unit);
    // A GM reveals an ambusher that has opened fire, and otherwise nobody could ever shoot back.
    if (command.type === "attack" && findUnit(battle, command.unit)?.hidden) {
      const revealed = execute(battle, { type: "setHidden", units: [command.unit], hidden: false });
      if (revealed.ok) battle = revealed.battle;
    }
    yield;
  }
  const [winner, rival] = contenders(battle, beaten);
  return rival ? undefined : winner?.side;
}

export function seededDie(seed: number): () => number {
  const generator = xoroshiro128plus(seed);
  // Without this, similar seeds would begin with similar rolls.
  generator.jump();
  return () => uniformInt(generator, 1, 20);
}

function* playAll(battle: Battle, runs: number, d20: () => number, odds: Odds): Tally["steps"] {
  for (let run = 0; run < runs; run++) {
    const side = yield* playOut(battle, d20);
    if (side === undefined) odds.draws++;
    else odds.wins[side] = (odds.wins[side] ?? 0) + 1;
    yield true;
  }
}

export function startTally(battle: Battle, runs: number, seed: number): Tally {
  const odds = { wins: Object.fromEntries(sidesOf(battle).map((side) => [side, 0])), draws: 0 };
  return { odds, steps: playAll(battle, runs, seededDie(seed), odds) };
}

export function estimateOdds(battle: Battle, request: unknown): Result<Odds> {
  const read = parse(requestSchema, request, "options");
  if (!read.ok) return read;
  if (!rulesOf(battle).keepsHp) return refuse({ code: "oddsNeedGround" });
  const { odds, steps } = startTally(battle, read.value.runs, read.value.seed);
  while (!steps.next().done) continue;
  return { ok: true, ...odds };
}
