import { TARGETED_KINDS } from "../../src/engine/vocabulary";
import { SPELL_RANGES } from "../../src/engine/attacks";
import { presenterOf } from "../../src/presentation/presenters";
import { rulesInForce, TURN_ORDER_OPTION } from "../../src/presentation/rules-view";
import { SIDE_COLORS } from "../../src/presentation/sides";
import { LINK_TRAITS } from "../../src/rules/gridless/board";
import { RANGES } from "../../src/rules/gridless/state";
import { MASTERIES } from "../../src/rules/ground/stats";
import { CONSEQUENCES } from "../../src/rules/ground/state";
import { BUILT_IN_TYPES, TRAITS } from "../../src/rules/ground/unit-types";
import { RULE_SETS } from "../../src/rules";
import { SCREENS } from "../../src/screens/screen";
import { TIMINGS } from "../../src/systems/adapter";

import.meta.glob("../../src/screens/**/*.ts", { eager: true });

const words = (text) => text.trim().split(/\s+/);
const upTo = (count) => [...Array(count).keys()];

const RULE_SET_NAMES = [...RULE_SETS.keys()];
const ENFORCEMENTS = ["block", "warn", "off"];
const PRESENTERS = RULE_SET_NAMES.map((rules) => presenterOf({ rules }));
const OPTIONS = [TURN_ORDER_OPTION, ...PRESENTERS.flatMap(({ options }) => options)];
const OPTION_NAMES = OPTIONS.map(({ name }) => name);
const SHOWN_TRAITS = [...TRAITS, ...words("blocks troop air attacks")];
const HELP_TOPICS = words("what turn drag lost setUp start tokens rulings");

/** The paragraphs of the rules window, with each option changed in turn. */
function ruleParagraphs(presenter) {
  const fields = [TURN_ORDER_OPTION, ...presenter.options];
  const usual = Object.fromEntries(fields.map(({ name, initial }) => [name, initial]));
  const variants = fields.flatMap(({ name, choices = [0, 1] }) =>
    choices.map((value) => ({ ...usual, [name]: value })),
  );
  const keyOf = (key) => key.replace("rules.", "");
  const paragraphs = (options) => ENFORCEMENTS.flatMap((how) => rulesInForce(keyOf, presenter, options, how));
  return variants.flatMap(paragraphs).map(({ text }) => text);
}

/** What fills each key that the types of the code leave open. */
export const FILLINGS = {
  "action.*": PRESENTERS.flatMap(({ actions }) => actions.map(({ key }) => key)),
  "color.name.*": Object.keys(SIDE_COLORS),
  "deed.*": [...TARGETED_KINDS, "self"],
  "gridless.card.*": words("close near"),
  "gridless.sector.*": upTo(6),
  "gridless.trait.*": LINK_TRAITS,
  "ground.fate.*": [...CONSEQUENCES, "usual"],
  "ground.heading.*": upTo(8),
  "ground.mastery.*": MASTERIES,
  "ground.trait.*.name": SHOWN_TRAITS,
  "ground.trait.*.rule": SHOWN_TRAITS,
  "ground.type.*": [...BUILT_IN_TYPES.keys()],
  "items.timing.*": TIMINGS,
  "items.way.*": [...TARGETED_KINDS, ...SPELL_RANGES, "self"],
  "option.*.*": OPTIONS.flatMap(({ name, choices = [] }) => choices.map((choice) => `${name}.${choice}`)),
  "option.*.hint": OPTION_NAMES,
  "option.*.label": OPTION_NAMES,
  "range.*": RANGES,
  "roll20.help.*.text": HELP_TOPICS,
  "roll20.help.*.title": HELP_TOPICS,
  "rules.*": PRESENTERS.flatMap(ruleParagraphs),
  "ruleSet.*": RULE_SET_NAMES,
  "selfCheck.behaviour.*": words(`
    scratch socket flags vetoedSave tracker round ending geometry movement jump vetoedMove regions dice chat templates
    sceneConfig canvas cleanUp detachedWindow animatedClose roundTrip view turnEvents ownMoves pauseAndLock vision
    keyMoves fight panel sceneListAndEscape alias leftClickRelease seating walls turn systemAttack afterFight afterFightPanel
    levelColor viewRestored minimisedWindow groupInitiative glide batchMove restoredRegion updatedCard updatedWhisper
    sharedReport raising`),
  "screen.*": [...SCREENS.values()]
    .flatMap(({ name, window }) => (window ? name : []))
    .concat(words("start system report self-check roster odds leaveOut")),
  "side.*": words("allies enemies objects"),
};

/** Keys that the types of the code allow, but that it never asks for. */
export const NEVER_ASKED = words("log.off event.attacked event.didOther gridless.ring.close gridless.ring.away");

/** Refusals that only the Roll20 script gives, and so are worded only under `roll20.instead`. */
export const ROLL20_ONLY = words(`
  notUnderstood notANumber earlierFight earlierTurn promptGone pageGone buttonExpired selectUnits
  selectTokens selectShapes tooManyAreas listTooLong rosterFighting rosterNeedsToken noHandout`).map(
  (code) => `refusal.${code}`,
);
