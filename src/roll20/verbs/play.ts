import * as v from "valibot";
import { COMMAND_ROLES, unitsNamedIn } from "../../authority/mentions";
import { receivedSchema, type ReceivedCommand } from "../../engine/command";
import type { Problem } from "../../engine/problems";
import { flagSchema, idsSchema, wholeNumber } from "../../engine/schemas";
import { actionsFor, friendsInBlast } from "../../presentation/action-menu";
import { COLORS } from "../../presentation/shapes";
import { sideNamed } from "../../presentation/sides";
import { rulesOf } from "../../rules";
import type { AnyCommand } from "../../rules/commands";
import { commandLink, turnStamp } from "../cards/controls";
import { promptMenu, unitList } from "../cards/fight-cards";
import { logCard, refusalSlip, warning } from "../cards/notices";
import { optionList } from "../cards/option-list";
import { correctionsCard, sheetCard } from "../cards/sheet-card";
import { unitCard } from "../cards/unit-card";
import { button, line, slip } from "../chat/widgets";
import { currentFight, type FightView } from "../fight";
import { fightViewOf, isUnattended } from "../people";
import { submit } from "../referee";
import { write } from "../store";
import { t } from "../text";
import { fightVerb, forGm, pageNumber, unitVerb, type Reply, type Verbs } from "./verb";

const NOT_YOURS: Problem = { code: "notYours" };

export function order(fightView: FightView, command: AnyCommand): Reply {
  const problem = submit(fightView.fight, fightView.view.viewer, command);
  return problem && refusalSlip(fightView, problem, command);
}

/** A blast that would hit friends asks first. */
function friendlyFire({ fight, view }: FightView, command: ReceivedCommand, overrule: number | undefined): Reply {
  const friends = friendsInBlast(view, command, fight.setup.enforcement);
  const { override, ...plain } = command;
  const again = button(t("roll20.fireAnyway"), commandLink(fight, plain, { sure: true, overrule }));
  return friends && warning(t("roll20.friendlyFire", { units: friends }), again);
}

/** A GM who plays a player's unit would otherwise not get its next card. */
function nextCard({ view: { viewer, battle } }: FightView, { type, unit: id = "" }: ReceivedCommand): Reply {
  const fight = currentFight();
  const isPlayed = viewer.isGM && battle.round > 0 && rulesOf(battle).commands.get(type)?.sender === "owner";
  const unit = isPlayed && fight && !isUnattended(fight, id) ? findUnit(fight.battle, id) : undefined;
  return fight && unit?.acting && unitCard(fightViewOf(fight, viewer), unit, true);
}

const doEntries = {
  command: receivedSchema,
  turn: v.optional(v.string()),
  /** How long the log was when the GM was offered this override. */
  overrule: v.optional(v.number()),
  sure: flagSchema,
};

export const playVerbs: Verbs = {
  do: fightVerb(doEntries, (fightView, { command: asked, turn, overrule, sure }) => {
    const { fight } = fightView;
    if (turn !== undefined && turn !== turnStamp(fight)) return { code: "earlierTurn" };
    // Targeting can pick any token, and one outside the fight must be refused just as a hidden one is.
    if (unitsNamedIn(COMMAND_ROLES, asked).some((id) => id !== asked.unit && !findUnit(fight.battle, id)))
      return refusalSlip(fightView, { code: "noSuchTarget" });
    const command = overrule === fight.ledger.head.logged ? { ...asked, override: true } : asked;
    return (
      (!sure && friendlyFire(fightView, command, overrule)) || order(fightView, command) || nextCard(fightView, command)
    );
  }),

  act: unitVerb({}, (fightView, unit) => (fightView.view.viewer.owns(unit.id) ? unitCard(fightView, unit) : NOT_YOURS)),

  list: unitVerb({ action: v.string(), pageNumber }, (fightView, unit, { action: key, pageNumber }) => {
    const { fight, view } = fightView;
    if (!view.viewer.owns(unit.id)) return NOT_YOURS;
    const action = actionsFor(view, unit, fight.setup.enforcement).find((action) => action.key === key);
    return action ? optionList(fightView, unit, action, pageNumber) : { code: "notItsTurn", unit: unit.id };
  }),

  prompt: fightVerb(
    { index: wholeNumber(0), open: wholeNumber(0), pageNumber },
    (fightView, { index, open, pageNumber }) =>
      promptMenu(fightView, index, open, pageNumber) ?? { code: "promptGone" },
  ),

  sheet: unitVerb({ pageNumber }, (fightView, unit, { pageNumber }) => sheetCard(fightView, unit, pageNumber)),
  units: fightVerb({ awaited: flagSchema, pageNumber }, (fightView, { awaited, pageNumber }) =>
    unitList(fightView, awaited, pageNumber),
  ),
  log: fightVerb({ pageNumber }, (fightView, { pageNumber }) => logCard(fightView, pageNumber)),

  selected: forGm(
    fightVerb({ units: idsSchema }, (fightView, { units: [id = ""] }) => {
      const unit = findUnit(fightView.fight.battle, id);
      return unit ? sheetCard(fightView, unit, 0) : { code: "selectUnits" };
    }),
  ),

  correct: forGm(
    unitVerb({ open: v.optional(wholeNumber(0)), pageNumber }, (fightView, unit, { open, pageNumber }) =>
      correctionsCard(fightView, unit, open, pageNumber),
    ),
  ),

  place: forGm(
    unitVerb({}, (_fightView, { id, name }) => {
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
