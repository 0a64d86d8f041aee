import type { Enforcement } from "../authority/permission";
import { TURN_ORDERS } from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import type { OptionField, RuleText } from "./controls";
import type { Translate } from "./perspective";
import type { Presenter } from "./presenter";

type Options = Readonly<Record<string, unknown>>;

export const TURN_ORDER_OPTION: OptionField = {
  name: "turnOrder",
  initial: "initiative",
  choices: TURN_ORDERS,
};

function turnRules(options: Options): RuleText[] {
  const turnOrder = TURN_ORDERS.find((name) => name === options.turnOrder) ?? "initiative";
  const { needsInitiative, followsRows } = turnOrderOf({ options: { turnOrder } });
  return [
    { key: `common.${turnOrder}`, ours: turnOrder !== "initiative" },
    needsInitiative ? { key: "common.seating" } : { key: "common.seatingUnrolled", ours: true },
    ...(followsRows ? [{ key: "common.severalTurns", ours: true }] : []),
  ];
}

export function rulesInForce(
  t: Translate,
  presenter: Presenter,
  options: Options,
  enforcement: Enforcement,
): { text: string; ours: boolean }[] {
  const rules: RuleText[] = [
    ...turnRules(options),
    ...presenter.rules(options),
    { key: "common.hidden", ours: true },
    { key: "common.gm" },
    { key: "common.goingBack", ours: true },
    { key: `common.${enforcement}`, ours: true },
  ];
  return rules.map(({ key, ours = false }) => ({ text: t(`rules.${key}`, options), ours }));
}
