import { hasPresenter } from "../../presentation/presenters";
import { MODULE_ID, notify, t } from "../module";

// The boards and windows of the two larger rule sets are fetched only in a world that uses them.

const IMPORTS = new Map<string, () => Promise<unknown>>([
  ["gridless", () => import("./gridless")],
  ["ground", () => import("./ground")],
]);

const loads = new Map<string, Promise<void>>();
const listeners: (() => void)[] = [];

export function onRuleSetLoaded(listener: () => void): void {
  listeners.push(listener);
}

async function fetchRuleSet(rules: string): Promise<void> {
  try {
    await IMPORTS.get(rules)?.();
  } catch (error) {
    console.error(`${MODULE_ID} |`, error);
    return notify("error", t("notice.notLoaded", { rules: t(`ruleSet.${rules}`) }));
  }
  for (const listener of listeners) listener();
}

export function loadRuleSet(rules: string): Promise<void> {
  const load = loads.get(rules) ?? fetchRuleSet(rules);
  loads.set(rules, load);
  return load;
}

/** Whether a rule set can be shown yet. If not, asking starts loading it, and the listeners hear when it can. */
export function isLoaded(rules: string): boolean {
  if (!hasPresenter(rules)) void loadRuleSet(rules);
  return hasPresenter(rules);
}
