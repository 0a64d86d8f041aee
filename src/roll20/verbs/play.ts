import * as v from "valibot";
import { COMMAND_ROLES, unitsNamedIn } from "../../authority/messages";
import { findUnit, isSeating, sidesOf } from "../../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../../engine/command";
import type { Problem } from "../../engine/result";
import { flagSchema, idsSchema, textSchema, wholeNumber } from "../../engine/schemas";
import { turnKey } from "../../engine/turns";
import { friendsInBlast } from "../../presentation/action-menu";
import { formulasIn } from "../../presentation/hazards";
import { nameOf } from "../../presentation/perspective";
import { sideNamed } from "../../presentation/sides";
import { rulesOf } from "../../rules";
import type { AnyCommand } from "../../rules/rule-sets";
import { areaCard } from "../cards/area-card";
import { unitActions } from "../cards/attack-cards";
import { commandLink } from "../cards/controls";
import { menuCard, unitList } from "../cards/fight-cards";
import { refusalSlip, skipWarning } from "../cards/notices";
import { correctionsCard, optionList, sheetCard, unitCard } from "../cards/unit-card";
import { button, line, slip, warning, type Html } from "../chat/widgets";
import { currentFight, type FightView } from "../fight";
import { fightViewOf, isUnattended } from "../people";
import { submit } from "../referee";
import type { Session } from "../session";
import { expectRoll } from "../sheets/rolls";
import { write } from "../store";
import { t } from "../text";
import { fightVerb, forGm, pageNumber, unitVerb, verb, type Click, type Reply } from "./verb";

const NOT_YOURS: Problem = { code: "notYours" };

/** Submits the viewer's command. There is a reply only if it is refused. */
export function order(
  session: Session,
  fightView: FightView,
  command: AnyCommand,
  isRolled?: boolean,
): Html | undefined {
  const problem = submit(session, fightView.fight, fightView.view.viewer, command, { isRolled });
  return problem && refusalSlip(fightView, problem, command);
}

/** A blast that would hit friends asks first. */
function friendlyFireWarning(
  { fight, view }: FightView,
  command: ReceivedCommand,
  overrule: number | undefined,
): Reply {
  const friends = friendsInBlast(view, command, fight.setup.enforcement);
  if (!friends) return undefined;
  const { override, ...plain } = command;
  const again = button(t("roll20.fireAnyway"), commandLink(fight, plain, { sure: true, overrule }));
  return warning(t("roll20.friendlyFire", { units: friends }), again);
}

/** A GM who plays a player's unit would otherwise not get its next card. */
function nextCard({ view: { viewer, battle } }: FightView, { type, unit: id = "" }: ReceivedCommand): Reply {
  const fight = currentFight();
  const isPlay = !isSeating(battle) && rulesOf(battle).commands.get(type)?.sender === "owner";
  if (!fight || !viewer.isGM || !isPlay || isUnattended(fight, id)) return undefined;
  const unit = findUnit(fight.battle, id);
  return unit?.acting && unitCard(fightViewOf(fight, viewer), unit, { ifUseful: true });
}

/** Returns the first problem. Each unit's command is judged on the battle that the last one left. */
function setSides({ sender, session }: Click, units: readonly string[], side: string): Problem | undefined {
  const problems = units.map((unit) => {
    const fight = currentFight();
    if (!fight || findUnit(fight.battle, unit)?.side === side) return undefined;
    return submit(session, fight, sender, { type: "setSide", unit, side });
  });
  return problems.find(Boolean);
}

const doEntries = {
  command: receivedSchema,
  turn: v.optional(v.string()),
  /** How long the log was when the GM was offered this override. */
  overrule: v.optional(v.number()),
  sure: flagSchema,
  /** Whether the button also rolls the attack on the sheet. */
  rolls: flagSchema,
};

/** With `caught`, the list is for ticking an area's targets. */
const listEntries = { action: v.string(), caught: v.optional(idsSchema), pageNumber };

export const playVerbs = {
  do: fightVerb(doEntries, (fightView, { command: asked, turn, overrule, sure, rolls }, { session }) => {
    const { fight } = fightView;
    // The roll of a refused click is not charged either.
    if (rolls && asked.unit && fightView.view.viewer.owns(asked.unit)) expectRoll(session, fight, asked.unit, true);
    if (turn !== undefined && turn !== turnKey(fight.battle)) return { code: "earlierTurn" };
    // Targeting can pick any token, and one outside the fight must be refused just as a hidden one is.
    if (unitsNamedIn(COMMAND_ROLES, asked).some((id) => id !== asked.unit && !findUnit(fight.battle, id)))
      return refusalSlip(fightView, { code: "noSuchTarget" });
    const command = overrule === fight.ledger.head.logged ? { ...asked, override: true } : asked;
    const question = !sure && (friendlyFireWarning(fightView, command, overrule) ?? skipWarning(fightView, command));
    if (question) return question;
    const refusal = order(session, fightView, command, rolls);
    return refusal ?? nextCard(fightView, command);
  }),

  act: unitVerb({}, (fightView, unit) => (fightView.view.viewer.owns(unit.id) ? unitCard(fightView, unit) : NOT_YOURS)),

  list: unitVerb(listEntries, (fightView, unit, { action: key, caught, pageNumber }) => {
    if (!fightView.view.viewer.owns(unit.id)) return NOT_YOURS;
    const action = unitActions(fightView, unit).find((action) => action.key === key);
    if (!action) return { code: "notItsTurn", unit: unit.id };
    return (
      (caught && areaCard(fightView, unit, action, caught, pageNumber)) ??
      optionList(fightView, unit, action, pageNumber)
    );
  }),

  choices: fightVerb(
    { prompt: v.optional(wholeNumber(0)), unit: v.optional(v.string()), index: wholeNumber(0), pageNumber },
    (fightView, which) => menuCard(fightView, which) ?? { code: "promptGone" },
  ),

  sheet: unitVerb({ pageNumber }, (fightView, unit, { pageNumber }) => sheetCard(fightView, unit, pageNumber)),
  units: fightVerb({ awaited: flagSchema, pageNumber }, (fightView, { awaited, pageNumber }) =>
    unitList(fightView, awaited, pageNumber),
  ),

  selected: forGm(
    fightVerb({ units: idsSchema }, (fightView, { units: [id = ""] }) => {
      const unit = findUnit(fightView.fight.battle, id);
      return unit ? sheetCard(fightView, unit, 0) : { code: "selectUnits" };
    }),
  ),

  correct: forGm(unitVerb({}, correctionsCard)),

  /** Only dice that `formulasIn` has read get to the chat, where a malformed roll would stop the sandbox. */
  hazard: verb({ formula: textSchema, secret: v.optional(v.boolean()) }, (_click, { formula, secret }) => {
    const [dice] = formulasIn(formula);
    if (!dice) return { code: "notUnderstood" };
    sendChat(t("terrain.trait.hazard"), secret ? `/w gm [[${dice}]]` : `/roll ${dice}`);
    return undefined;
  }),

  place: forGm(
    unitVerb({}, ({ view }, { id }) => {
      write("battle", { placing: JSON.stringify(id) });
      return slip(line(t("roll20.dragToPlace", { unit: nameOf(view, id) })));
    }),
  ),

  side: forGm(
    fightVerb({ units: idsSchema, side: v.string() }, ({ view }, { units, side }, click) =>
      setSides(click, units, sideNamed(t, sidesOf(view.battle), side)),
    ),
  ),
};
