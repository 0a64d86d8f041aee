import { areHostile, findUnit, isActive, type Battle } from "../../src/engine/battle";
import { isSquare } from "../../src/presentation/ground/words";
import { check, choices, createBattle, rangeBetween, suggestion, type Choice, type Command } from "../../src/rules";
import { distance } from "../../src/rules/ground/grid";
import type { GroundBattle } from "../../src/rules/ground/state";
import { playOut, seededDie, type Player } from "../../src/rules/odds";
import { sound } from "./battles";

export const MIXED = [
  "infantry",
  "infantry",
  "heavyInfantry",
  "tank",
  "walker",
  "heavyTank",
  "artillery",
  "speederBike",
];

export interface Match {
  readonly types: readonly string[];
  readonly width: number;
  readonly height: number;
  readonly turnOrder: string;
}

/** Two like forces on opposite edges. Initiative goes to each side in turn, the west first. */
export function mirrorBattle({ types, width, height, turnOrder }: Match): Battle {
  const top = Math.floor((height - types.length) / 2);
  const units = types.flatMap((type, index) =>
    ["west", "east"].map((side, place) => ({
      id: `${side}${index}`,
      side,
      type,
      initiative: 100 - 2 * index - place,
      at: [place * (width - 1), top + index],
    })),
  );
  return sound(createBattle({ rules: "ground", board: { width, height }, options: { turnOrder }, units })).battle;
}

/** Shoots the nearest enemy if it can, and otherwise walks towards it. */
export const nearestEnemy: Player = (battle, id) => {
  const unit = findUnit(battle, id);
  const enemies = battle.units.filter((other) => unit && areHostile(unit, other) && isActive(other));
  const [nearest] = enemies.sort(
    (a, b) => Number(rangeBetween(battle, id, a.id)) - Number(rangeBetween(battle, id, b.id)),
  );
  const judged = (command: Command): Choice => ({ command, verdict: check(battle, command) });
  const gapFrom = (at: unknown): number =>
    isSquare(at) && isSquare(nearest?.at) ? distance(battle as GroundBattle, at, nearest.at) : Infinity;
  const isLegal = ({ verdict }: Choice): boolean => verdict.ok;
  const shots: Command[] = [
    { type: "react", unit: id, take: true },
    ...enemies.flatMap((enemy): Command[] => [
      { type: "attack", unit: id, targets: [enemy.id] },
      ...(isSquare(enemy.at) ? [{ type: "attack" as const, unit: id, square: enemy.at }] : []),
    ]),
  ];
  const shot = shots.map(judged).find(isLegal);
  if (shot) return shot;
  const hasAttacked = (unit as GroundBattle["units"][number]).marks.includes("attacked");
  const moves = hasAttacked
    ? []
    : choices(battle, id).filter((choice) => choice.command.type === "move" && isLegal(choice));
  // It stops beside the enemy, where every type can shoot.
  const miss = ({ command }: Choice): number => Math.abs(gapFrom(command.to) - 1);
  const [move] = moves.sort((a, b) => miss(a) - miss(b));
  return move ?? judged({ type: "endTurn", unit: id });
};

/** The share of fights that `suggest` wins, half of them from each side. */
export function winRate(match: Match, fights: number, opponent: Player = nearestEnemy): number {
  const start = mirrorBattle(match);
  let wins = 0;
  for (let fight = 0; fight < fights; fight++) {
    const ours = fight % 2 ? "east" : "west";
    const player: Player = (battle, id) =>
      findUnit(battle, id)?.side === ours
        ? suggestion(battle, id, { stance: "advance", kinds: [] })
        : opponent(battle, id);
    const playing = playOut(start, seededDie(fight), player);
    let step = playing.next();
    while (!step.done) step = playing.next();
    if (step.value === ours) wins++;
  }
  return wins / fights;
}
