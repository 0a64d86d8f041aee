import type { Enforcement } from "../authority/permission";
import { TURN_ORDERS } from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import type { Translate } from "./perspective";
import type { OptionField, Presenter, RuleText } from "./presenter";

type Options = Readonly<Record<string, unknown>>;

export const TURN_ORDER_OPTION: OptionField = { name: "turnOrder", initial: "initiative", choices: TURN_ORDERS };

const turnOrderIn = (options: Options): (typeof TURN_ORDERS)[number] =>
  TURN_ORDERS.find((name) => name === options.turnOrder) ?? "initiative";

/** Takes a scene's raw options, before any battle has validated them. */
export const needsInitiative = (options: Options): boolean =>
  turnOrderOf({ options: { turnOrder: turnOrderIn(options) } }).needsInitiative;

function turnRules(options: Options): RuleText[] {
  const turnOrder = turnOrderIn(options);
  const { followsRows } = turnOrderOf({ options: { turnOrder } });
  return [
    { key: `common.${turnOrder}`, ours: turnOrder !== "initiative" },
    needsInitiative(options) ? { key: "common.seating" } : { key: "common.seatingUnrolled", ours: true },
    ...(followsRows ? [{ key: "common.severalTurns", ours: true }] : []),
  ];
}

export function rulesInForce(
  t: Translate,
  presenter: Presenter,
  options: Options,
  enforcement: Enforcement,
  layout?: unknown,
): { text: string; ours: boolean }[] {
  const rules: RuleText[] = [
    ...turnRules(options),
    ...presenter.rules(options, layout),
    { key: "common.hidden", ours: true },
    { key: "common.gm" },
    { key: "common.goingBack", ours: true },
    { key: `common.${enforcement}`, ours: true },
  ];
  return rules.map(({ key, ours = false }) => ({ text: t(`rules.${key}`, options), ours }));
}
