import { isAtArmsLength } from "../../engine/attacks";
import { isSeated } from "../../engine/command";
import { areAtOneHeight } from "../../engine/flight";
import type { Intent } from "../../engine/intent";
import type { RuleSet } from "../../engine/rule-set";
import { bestAttack, enemiesOf, mayAttack } from "../../engine/targeting";
import type { LinesCommand } from "./commands";
import { depthOf, LINES, type Line, type LinesBattle, type LinesUnit } from "./state";

function lineFor({ at, stance, kinds: [favourite = "melee"] }: Intent): Line {
  const named = LINES.find((line) => line === at);
  if (named || stance === "fallBack") return named ?? "far";
  return isAtArmsLength(favourite) ? "front" : "rear";
}

export function* linesTactics(
  battle: LinesBattle,
  unit: LinesUnit,
  intent: Intent,
  rules: RuleSet<LinesBattle>,
): Generator<LinesCommand> {
  const { id } = unit;
  const goal = lineFor(intent);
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
  if (attack) yield attack.command;
  if (isSent) return yield* stepTo(goal);
  if (intent.stance === "hold" || unit.budget.attacked || enemies.length === 0) return;

  if (depthOf(unit.at) > depthOf(goal)) yield* stepTo(goal);
  const inFront = enemies.filter(({ at }) => at === "front");
  const isOutOfReach = inFront.length > 0 && !inFront.some((enemy) => areAtOneHeight(unit, enemy));
  if (isOutOfReach && intent.kinds.some(isAtArmsLength)) yield { type: "setAloft", unit: id, aloft: !unit.aloft };
  if (intent.kinds.some(isAtArmsLength)) yield* stepTo("front");
}
