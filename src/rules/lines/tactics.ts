import { isAtArmsLength } from "../../engine/attacks";
import { isSeated } from "../../engine/command";
import { areAtOneHeight } from "../../engine/flight";
import type { Intent } from "../../engine/npc-orders";
import type { RuleSet } from "../../engine/rule-set";
import { bestAttack, enemiesOf, isLastAction, mayAttack } from "../../engine/targeting";
import { isHazard } from "../../engine/terrain";
import { REACH, type LinesCommand } from "./commands";
import { canHoldFront } from "./slip";
import { depthOf, LINES, type Line, type LinesBattle, type LinesUnit } from "./state";

/** The line for its favourite attack or, if that has a hazard, a safe one from which it can still attack. */
function lineFor(battle: LinesBattle, unit: LinesUnit, { at, stance, kinds }: Intent): Line {
  const named = LINES.find((line) => line === at);
  if (named) return named;
  const isSafe = (line: Line): boolean => !isHazard(battle, unit, line);
  if (stance === "fallBack") return isSafe("far") || !isSafe("rear") ? "far" : "rear";
  const usual = isAtArmsLength(kinds[0] ?? "melee") ? "front" : "rear";
  const hasReach = (line: Line): boolean => kinds.some((kind) => REACH[kind][line].enemy.length > 0);
  // The last unit in the front line stays there, since its side would slip forward again if it left.
  const isRelieved = (): boolean =>
    battle.units.some(
      (other) => other !== unit && other.side === unit.side && other.at === "front" && canHoldFront(other),
    );
  if (isSafe(usual) || (usual === "front" && !isRelieved())) return usual;
  return LINES.find((line) => isSafe(line) && hasReach(line)) ?? usual;
}

export function* linesTactics(
  battle: LinesBattle,
  unit: LinesUnit,
  intent: Intent,
  rules: RuleSet<LinesBattle>,
): Generator<LinesCommand> {
  const { id } = unit;
  const goal = lineFor(battle, unit, intent);
  if (!isSeated(unit)) return yield { type: "seat", unit: id, at: goal };

  const enemies = enemiesOf(battle, unit, intent);
  const attack = mayAttack(battle, unit, intent) ? bestAttack(rules, battle, unit, enemies, intent) : undefined;
  const stepTo = (line: Line): LinesCommand[] => {
    const to = LINES[depthOf(unit.at) + Math.sign(depthOf(line) - depthOf(unit.at))];
    return to && to !== unit.at ? [{ type: "move", unit: id, to }] : [];
  };
  const isSent = intent.stance === "fallBack" || intent.at !== undefined;
  // A free Move costs no attack, and may lead out of reach, so the attack then comes first.
  if (isSent && unit.budget.freeMoves === 0) yield* stepTo(goal);
  const isEscaping = intent.stance !== "fallBack" && isHazard(battle, unit, unit.at) && !isHazard(battle, unit, goal);
  if (isEscaping && isLastAction(unit)) yield* stepTo(goal);
  if (attack) yield attack.command;
  if (isSent || isEscaping) return yield* stepTo(goal);
  if (intent.stance === "hold" || unit.budget.attacked || enemies.length === 0) return;

  if (depthOf(unit.at) > depthOf(goal)) yield* stepTo(goal);
  const inFront = enemies.filter(({ at }) => at === "front");
  const isOutOfReach = inFront.length > 0 && !inFront.some((enemy) => areAtOneHeight(unit, enemy));
  if (isOutOfReach && intent.kinds.some(isAtArmsLength)) yield { type: "setAloft", unit: id, aloft: !unit.aloft };
  const shunsFront = goal !== "front" && isHazard(battle, unit, "front");
  if (intent.kinds.some(isAtArmsLength) && !shunsFront) yield* stepTo("front");
}
