import type { RuleSet } from "../engine/rule-set";
import { gridlessRules } from "./gridless";
import { groundRules } from "./ground";
import { linesRules } from "./lines";

export const RULE_SETS: ReadonlyMap<string, RuleSet> = new Map<string, RuleSet>([
  ["lines", linesRules],
  ["gridless", gridlessRules],
  ["ground", groundRules],
]);
