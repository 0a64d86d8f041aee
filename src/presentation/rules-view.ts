import type { Enforcement } from "../authority/permission";
import type { OptionField, RuleText } from "./controls";
import type { Translate } from "./perspective";
import type { Presenter } from "./presenter";

type Options = Readonly<Record<string, unknown>>;

export const TURN_ORDER_OPTION: OptionField = {
  name: "turnOrder",
  initial: "initiative",
  choices: ["initiative", "sides"],
};

export function rulesInForce(
  t: Translate,
  presenter: Presenter,
  options: Options,
  enforcement: Enforcement,
): { text: string; ours: boolean }[] {
  const rules: RuleText[] = [
    options.turnOrder === "sides" ? { key: "common.sides", ours: true } : { key: "common.initiative" },
    { key: "common.seating" },
    ...presenter.rules(options),
    { key: "common.hidden", ours: true },
    { key: "common.gm" },
    { key: `common.${enforcement}`, ours: true },
  ];
  return rules.map(({ key, ours = false }) => ({ text: t(`rules.${key}`, options), ours }));
}
