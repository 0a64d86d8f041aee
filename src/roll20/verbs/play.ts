import * as v from "valibot";
import { commandSchema } from "../../authority/log";
import { ruleOn } from "../../authority/permission";
import { findUnit, sidesOf } from "../../engine/battle";
import type { Command } from "../../engine/command";
import { idsIn, mentionedUnits } from "../../engine/mentions";
import { commandsOf } from "../../engine/referee";
import { flagSchema, idsSchema, wholeNumber } from "../../engine/schemas";
import { sideNamed } from "../../presentation/ground/words";
import { actionsFor } from "../../presentation/action-menu";
import { listNames } from "../../presentation/perspective";
import { COLORS } from "../../presentation/shapes";
import { rulesOf } from "../../rules";
import type { Sitting } from "../adaptations";
import { commandLink, turnStamp } from "../cards/controls";
import { promptMenu, unitList } from "../cards/fight-cards";
import { logCard, refusalSlip, warning } from "../cards/notices";
import { optionList } from "../cards/option-list";
import { correctionsCard, sheetCard } from "../cards/sheet-card";
import { unitCard } from "../cards/unit-card";
import { button, line, slip } from "../chat/widgets";
import { currentFight } from "../fight";
import { isUnattended, sittingOf } from "../people";
import { submit } from "../referee";
import { write } from "../store";
import { t } from "../text";
import { fightVerb, forGm, leaf, unitVerb, type Reply, type Verbs } from "./verb";

const NOT_YOURS = { code: "notYours" };

export function order(sitting: Sitting, command: Command): Reply {
  const problem = submit(sitting.fight, sitting.view.viewer, command);
  return problem && refusalSlip(sitting, problem, command);
}

/** A blast that would hit friends asks first. */
function friendlyFire({ fight, view }: Sitting, command: Command, overrule: number | undefined): Reply {
  const ruling = ruleOn(fight.battle, command, view.viewer, fight.setup.enforcement);
  const friends = ruling.ok ? idsIn(ruling.verdict.friends) : [];
  const { override, ...plain } = command;
  const again = button(t("roll20.fireAnyway"), commandLink(fight, plain, { sure: true, overrule }));
  return friends.length > 0 && warning(t("roll20.friendlyFire", { units: listNames(view, friends) }), again);
}

/** A GM who plays a player's unit would otherwise not get its next card. */
function nextCard({ view: { viewer, battle } }: Sitting, { type, unit: id = "" }: Command): Reply {
  const fight = currentFight();
  const isPlayed = viewer.isGM && battle.round > 0 && commandsOf(rulesOf(battle)).get(type)?.sender === "owner";
  const unit = isPlayed && fight && !isUnattended(fight, id) ? findUnit(fight.battle, id) : undefined;
  return fight && unit?.acting && unitCard(sittingOf(fight, viewer), unit, true);
}

const doEntries = {
  command: commandSchema,
  turn: v.optional(v.string()),
  /** How long the log was when the GM was offered this override. */
  overrule: v.optional(v.number()),
  sure: flagSchema,
};

export const playVerbs: Verbs = {
  do: fightVerb(doEntries, (sitting, { command: asked, turn, overrule, sure }) => {
    const { fight } = sitting;
    if (turn !== undefined && turn !== turnStamp(fight)) return { code: "earlierTurn" };
    // Targeting can pick any token, and one outside the fight must be refused just as a hidden one is.
    if (mentionedUnits(asked).some((id) => id !== asked.unit && !findUnit(fight.battle, id)))
      return refusalSlip(sitting, { code: "noSuchTarget" });
    const command = overrule === fight.ledger.head.logged ? { ...asked, override: true } : asked;
    return (!sure && friendlyFire(sitting, command, overrule)) || order(sitting, command) || nextCard(sitting, command);
  }),

  act: unitVerb({}, (sitting, unit) => (sitting.view.viewer.owns(unit.id) ? unitCard(sitting, unit) : NOT_YOURS)),

  list: unitVerb({ action: v.string(), leaf }, (sitting, unit, { action: key, leaf }) => {
    const { fight, view } = sitting;
    if (!view.viewer.owns(unit.id)) return NOT_YOURS;
    const action = actionsFor(view, unit, fight.setup.enforcement).find((action) => action.key === key);
    return action ? optionList(sitting, unit, action, leaf) : { code: "notItsTurn", unit: unit.id };
  }),

  prompt: fightVerb(
    { index: wholeNumber(0), open: wholeNumber(0), leaf },
    (sitting, { index, open, leaf }) => promptMenu(sitting, index, open, leaf) ?? { code: "promptGone" },
  ),

  sheet: unitVerb({ leaf }, (sitting, unit, { leaf }) => sheetCard(sitting, unit, leaf)),
  units: fightVerb({ awaited: flagSchema, leaf }, (sitting, { awaited, leaf }) => unitList(sitting, awaited, leaf)),
  log: fightVerb({ leaf }, (sitting, { leaf }) => logCard(sitting, leaf)),

  selected: forGm(
    fightVerb({ units: idsSchema }, (sitting, { units: [id = ""] }) => {
      const unit = findUnit(sitting.fight.battle, id);
      return unit ? sheetCard(sitting, unit, 0) : { code: "selectUnits" };
    }),
  ),

  correct: forGm(
    unitVerb({ open: v.optional(wholeNumber(0)), leaf }, (sitting, unit, { open, leaf }) =>
      correctionsCard(sitting, unit, open, leaf),
    ),
  ),

  place: forGm(
    unitVerb({}, (_sitting, { id, name }) => {
      write("battle", { placing: JSON.stringify(id) });
      return slip(COLORS.acting, line(t("roll20.dragToPlace", { unit: name })));
    }),
  ),

  side: forGm(
    fightVerb({ units: idsSchema, side: v.string() }, ({ view }, { units, side: typed }) => {
      const side = sideNamed(t, sidesOf(view.battle), typed);
      const problems = units.map((unit) => {
        const fight = currentFight();
        return (
          fight &&
          findUnit(fight.battle, unit)?.side !== side &&
          submit(fight, view.viewer, { type: "setSide", unit, side })
        );
      });
      return problems.find(Boolean);
    }),
  ),
};
