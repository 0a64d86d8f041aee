import { ENFORCEMENTS } from "../../authority/permission";
import { DIRECTIONS } from "../../authority/scene-setup";
import { sidesOf } from "../../engine/battle";
import type { OptionField } from "../../presentation/controls";
import { presenterOf } from "../../presentation/presenters";
import { battleSetup, optionsInForce } from "../../presentation/scene-setup";
import { colorChoices, fixedColor, sideColor } from "../../presentation/side-colors";
import { sideName, USUAL_SIDES } from "../../presentation/sides";
import { wordBareProblem } from "../../presentation/wording";
import { createBattle } from "../../rules";
import { RULE_SETS } from "../../rules/rule-sets";
import type { Content, Html } from "../chat/html";
import { askNumber, askText, link } from "../chat/links";
import { button, caption, card, line, note, section, toggle, urgentSection } from "../chat/widgets";
import { BARS, chosenBar, fightOn } from "../fight";
import { boardFrameOf, type PageContext } from "../pages";
import { fightViewOf, GM } from "../people";
import { pluginOf } from "../plugins";
import { isBoardDrawn } from "../sync/drawing";
import { t } from "../text";
import { leaveOutButton, preparingButtons, referenceButtons, rollButton, setupButton } from "./buttons";
import { opening, pageHeading, pageLink } from "./controls";

const yesOrNo = (on: unknown): string => t(on ? "roll20.yes" : "roll20.no");

const startButton = (context: PageContext): Content =>
  !fightOn(context.page.id) && button(t("roll20.start"), pageLink(context, "start"), "primary");

/** The GM's menu while no fight is running. */
export function idleMenu(context: PageContext): Html {
  const { enabled, rules } = context.setup;
  const enable = (rules: string): Html =>
    button(t(`ruleSet.${rules}`), pageLink(context, "set", { to: { enabled: true, rules } }));
  return card(
    pageHeading(context, enabled ? t(`ruleSet.${rules}`) : t("title")),
    enabled
      ? section(
          note(t("roll20.howToStart")),
          line(startButton(context), rollButton(context), leaveOutButton(context), setupButton(context)),
        )
      : section(line(t("roll20.enable")), line([...RULE_SETS.keys()].map(enable)), preparingButtons(context)),
    section(referenceButtons(enabled ? context.page.id : undefined)),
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
  context: PageContext,
  name: "rules" | "enforcement" | "direction",
  prefix: string,
  values: readonly string[],
): Content {
  const to = (value: string): Html => pageLink(context, "set", { to: { [name]: value } });
  return choiceRow(t(`setup.${name}`), values, context.setup[name], (value) => t(`${prefix}.${value}`), to);
}

function setupNotices(context: PageContext): Content {
  const trial = createBattle(battleSetup(context.setup, boardFrameOf(context), []));
  return [
    !trial.ok && urgentSection(wordBareProblem(t, trial.error)),
    fightOn(context.page.id) && section(note(t("setup.running"))),
  ];
}

export function setupCard(context: PageContext): Html {
  const { setup, page } = context;
  if (!setup.enabled) return idleMenu(context);
  const isDrawn = isBoardDrawn(page.id);
  return card(
    pageHeading(context, t("roll20.setUp")),
    section(settingRow(context, "rules", "ruleSet", [...RULE_SETS.keys()]), pluginOf(setup).setupSection?.(context)),
    section(line(preparingButtons(context))),
    section(
      presenterOf(setup).turnable && settingRow(context, "direction", "direction", DIRECTIONS),
      caption(t("roll20.board")),
      line(
        button(t("roll20.fit"), pageLink(context, "fit")),
        button(t("roll20.wholePage"), pageLink(context, "fit", { whole: true })),
        button(t(isDrawn ? "roll20.erase" : "roll20.draw"), pageLink(context, "draw", { on: !isDrawn })),
      ),
    ),
    setupNotices(context),
    section(
      line(startButton(context), button(opening(t("setup.options")), pageLink(context, "options"))),
      line(button(t("roll20.disable"), pageLink(context, "set", { to: { enabled: false } }), "quiet")),
    ),
  );
}

function optionRow(context: PageContext, { name, initial, choices }: OptionField, now: unknown): Content {
  const [label, hint] = [t(`option.${name}.label`), t(`option.${name}.hint`)];
  const to = (value: unknown): Html => pageLink(context, "option", { rules: context.setup.rules, name, value });
  if (choices) return choiceRow(label, choices, now, (value) => t(`option.${name}.${value}`), to);
  const row = (object: unknown, value: unknown): Html =>
    line(button(t("action.withObject", { action: label, object }), to(value), "plain", hint));
  if (typeof initial === "boolean") return row(yesOrNo(now), !now);
  const blank =
    typeof initial === "string" ? askText(label) : askNumber(label, typeof now === "number" ? now : undefined);
  return row(now === undefined || now === "" ? t("roll20.none") : now, blank);
}

export function optionsCard(context: PageContext): Html {
  const options = optionsInForce(context.setup);
  const toSkipping = (on: boolean): Html => pageLink(context, "set", { to: { skipDownNpcs: on } });
  const toWing = (on: boolean): Html => pageLink(context, "set", { to: { followsElevation: on } });
  const { resultsOnly } = context.setup;
  const results = { action: t("setup.resultsOnly"), object: yesOrNo(resultsOnly) };
  const toBar = (bar: number): Html => pageLink(context, "bar", { bar });
  return card(
    pageHeading(context, t("setup.options")),
    section(presenterOf(context.setup).options.map((option) => optionRow(context, option, options[option.name]))),
    section(
      settingRow(context, "enforcement", "enforcement", ENFORCEMENTS),
      choiceRow(t("setup.skipDownNpcs"), [true, false], context.setup.skipDownNpcs, yesOrNo, toSkipping),
      presenterOf(context.setup).terrain &&
        choiceRow(t("roll20.followsWing"), [true, false], context.setup.followsElevation, yesOrNo, toWing),
      line(button(t("action.withObject", results), pageLink(context, "set", { to: { resultsOnly: !resultsOnly } }))),
      choiceRow(t("roll20.hpBar"), BARS, chosenBar(), (bar) => t("roll20.bar", { bar }), toBar),
      line(
        button(opening(t("screen.words")), link("words")),
        button(opening(t("color.title")), pageLink(context, "colors")),
      ),
    ),
    setupNotices(context),
    section(line(startButton(context), setupButton(context))),
  );
}

const MOST_SIDES = 6;

export function colorsCard(context: PageContext): Html {
  const fight = fightOn(context.page.id);
  const view = fight && fightViewOf({ ...fight, setup: context.setup }, GM).view;
  const rows = (view ? sidesOf(view.battle) : USUAL_SIDES).slice(0, MOST_SIDES).map((side) => {
    const now = view ? sideColor(view, side) : fixedColor(context.setup.sideColors, side);
    const choices = colorChoices(t).map(({ color, label }) =>
      toggle(label, pageLink(context, "color", { side, color }), color === now),
    );
    return section(caption(sideName(t, side)), line(choices));
  });
  return card(pageHeading(context, t("color.title")), rows);
}
