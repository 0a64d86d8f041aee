import { ENFORCEMENTS } from "../../authority/permission";
import { DIRECTIONS } from "../../authority/scene-setup";
import type { OptionField } from "../../presentation/controls";
import { presenterOf } from "../../presentation/presenters";
import { wordBareProblem } from "../../presentation/wording";
import { createBattle } from "../../rules";
import { RULE_SETS } from "../../rules/rule-sets";
import { adaptationOf } from "../adaptations";
import type { Content, Html } from "../chat/html";
import { askNumber, askText, link } from "../chat/links";
import { button, caption, card, line, note, section, toggle, urgentSection, type Heading } from "../chat/widgets";
import { BARS, chosenBar, fightOn } from "../fight";
import { battleSetup, optionsOn, type Field } from "../pages";
import { isBoardDrawn } from "../sync/drawing";
import { t } from "../text";
import { opening } from "./controls";
import { referenceButtons } from "./fight-cards";

export const pageLink = ({ page }: Field, verb: string, values: object = {}): Html =>
  link(verb, { page: page.id, ...values });
export const pageHeading = ({ page }: Field, title: string): Heading => ({ title, subtitle: String(page.get("name")) });

const startButton = (field: Field): Content =>
  !fightOn(field.page.id) && button(t("roll20.start"), pageLink(field, "start"), "primary");

export const rollButton = (field: Field): Html => button(t("roll20.addTurns"), pageLink(field, "roll"));

/** The GM's menu while no fight is running. */
export function idleMenu(field: Field): Html {
  const { enabled, rules } = field.setup;
  const enable = (rules: string): Html =>
    button(t(`ruleSet.${rules}`), pageLink(field, "set", { to: { enabled: true, rules } }));
  return card(
    pageHeading(field, enabled ? t(`ruleSet.${rules}`) : t("title")),
    enabled
      ? section(
          note(t("roll20.howToStart")),
          line(startButton(field), rollButton(field), button(opening(t("roll20.setUp")), pageLink(field, "setup"))),
        )
      : section(line(t("roll20.enable")), line([...RULE_SETS.keys()].map(enable))),
    section(referenceButtons(enabled ? field.page.id : undefined)),
  );
}

function choiceRow<Value>(
  label: string,
  values: readonly Value[],
  now: unknown,
  name: (value: Value) => string,
  to: (value: Value) => Html,
): Content {
  return [caption(label), line(values.map((value) => toggle(name(value), to(value), value === now)))];
}

function settingRow(
  field: Field,
  name: "rules" | "enforcement" | "direction",
  prefix: string,
  values: readonly string[],
): Content {
  const to = (value: string): Html => pageLink(field, "set", { to: { [name]: value } });
  return choiceRow(t(`setup.${name}`), values, field.setup[name], (value) => t(`${prefix}.${value}`), to);
}

function trouble(field: Field): Content {
  const trial = createBattle(battleSetup(field, []));
  return [
    !trial.ok && urgentSection(wordBareProblem(t, trial.error)),
    fightOn(field.page.id) && section(note(t("setup.running"))),
  ];
}

export function setupCard(field: Field): Html {
  const { setup, page } = field;
  if (!setup.enabled) return idleMenu(field);
  const isDrawn = isBoardDrawn(page.id);
  return card(
    pageHeading(field, t("roll20.setUp")),
    section(settingRow(field, "rules", "ruleSet", [...RULE_SETS.keys()]), adaptationOf(setup).setupSection?.(field)),
    section(
      presenterOf(setup).turnable && settingRow(field, "direction", "direction", DIRECTIONS),
      caption(t("roll20.board")),
      line(
        button(t("roll20.fit"), pageLink(field, "fit")),
        button(t("roll20.wholePage"), pageLink(field, "fit", { whole: true })),
        button(t(isDrawn ? "roll20.erase" : "roll20.draw"), pageLink(field, "draw", { on: !isDrawn })),
      ),
    ),
    trouble(field),
    section(
      line(startButton(field), button(opening(t("setup.options")), pageLink(field, "options"))),
      line(button(t("roll20.disable"), pageLink(field, "set", { to: { enabled: false } }), "quiet")),
    ),
  );
}

function optionRow(field: Field, { name, initial, choices }: OptionField, now: unknown): Content {
  const [label, hint] = [t(`option.${name}.label`), t(`option.${name}.hint`)];
  const to = (value: unknown): Html => pageLink(field, "option", { rules: field.setup.rules, name, value });
  if (choices) return choiceRow(label, choices, now, (value) => t(`option.${name}.${value}`), to);
  const row = (object: unknown, value: unknown): Html =>
    line(button(t("action.withObject", { action: label, object }), to(value), "plain", hint));
  if (typeof initial === "boolean") return row(t(now ? "roll20.yes" : "roll20.no"), !now);
  const blank =
    typeof initial === "string" ? askText(label) : askNumber(label, typeof now === "number" ? now : undefined);
  return row(now === undefined || now === "" ? t("roll20.none") : now, blank);
}

export function optionsCard(field: Field): Html {
  const options = optionsOn(field.setup);
  const toBar = (bar: number): Html => pageLink(field, "bar", { bar });
  return card(
    pageHeading(field, t("setup.options")),
    section(presenterOf(field.setup).options.map((option) => optionRow(field, option, options[option.name]))),
    section(
      settingRow(field, "enforcement", "enforcement", ENFORCEMENTS),
      choiceRow(t("roll20.hpBar"), BARS, chosenBar(), (bar) => t("roll20.bar", { bar }), toBar),
    ),
    trouble(field),
    section(line(startButton(field), button(opening(t("roll20.setUp")), pageLink(field, "setup")))),
  );
}
