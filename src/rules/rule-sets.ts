import type { Battle } from "../engine/battle";
import type { RuleSet } from "../engine/rule-set";
import type { Command } from "./commands";
import { gridlessRules } from "./gridless";
import { groundRules } from "./ground";
import { linesRules } from "./lines";

export const RULE_SETS: ReadonlyMap<string, RuleSet<Battle, Command>> = new Map<string, RuleSet<Battle, Command>>([
  ["lines", linesRules],
  ["gridless", gridlessRules],
  ["ground", groundRules],
]);
