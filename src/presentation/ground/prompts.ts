import { idsOf, isSeating, sidesOf } from "../../engine/battle";
import type { BattleEvent } from "../../engine/vocabulary";
import type { Command } from "../../rules";
import { oddsAgainst } from "../../rules/ground/commands/attack";
import { stampsOf } from "../../rules/ground/commands/declarations";
import { isStanding } from "../../rules/ground/presence";
import { counterattackOf } from "../../rules/ground/routes";
import type { GroundUnit, Square } from "../../rules/ground/state";
import { retreatSquares } from "../../rules/ground/upkeep";
import { knowsSide, nameOf, percent, visibleUnits } from "../perspective";
import { menuOf, type Button, type Control, type Prompt } from "../presenter";
import { sideName } from "../sides";
import { headingMenus, retreatMenu } from "./sheet";
import { objectiveTitle, signed, squareName, type GroundView } from "./words";

const QUICK_DCS = [5, 8, 10, 12, 15, 18, 20];

/** The GM's button on a unit's row of the seating queue. */
export function approvalButtons(view: GroundView, unit: GroundUnit): Button[] {
  if (unit.approved) return [];
  const command: Command = { type: "approve", units: [unit.id], seen: stampsOf([unit]) };
  const label = view.t("ground.prompt.approve", { unit: nameOf(view, unit.id) });
  return [{ label, short: view.t("seating.short.approve"), icon: "check", command }];
}

function declarationPrompts(view: GroundView, own: readonly GroundUnit[]): Prompt[] {
  const { t, viewer } = view;
  if (!viewer.isGM) {
    return own.flatMap((unit) => {
      const controls = headingMenus(view, unit);
      return controls.length > 0 ? [{ title: t("ground.prompt.face", { unit: unit.name }), controls }] : [];
    });
  }
  const units = idsOf(own.filter((unit) => !unit.approved));
  if (units.length === 0) return [];
  const approve: Button = {
    label: t("ground.prompt.approveAll"),
    icon: "check-double",
    primary: true,
    command: { type: "approve", units, seen: stampsOf(own) },
  };
  return [
    {
      title: t("ground.prompt.unapproved", { count: units.length }),
      text: t("ground.prompt.roundOneWaits"),
      urgent: true,
      controls: [approve],
    },
  ];
}

function counterattackPrompts(view: GroundView): Prompt[] {
  const { battle, t, viewer } = view;
  const chance = counterattackOf(battle);
  if (!chance || !viewer.owns(chance.asked.id)) return [];
  const { asked, mover } = chance;
  const odds = oddsAgainst(battle, asked, mover);
  const answer = (take: boolean): Command => ({ type: "react", unit: asked.id, take });
  return [
    {
      title: t("ground.prompt.counterattack", { unit: nameOf(view, asked.id), target: nameOf(view, mover.id) }),
      text: t("ground.odds", { chance: percent(odds.chance), bonus: signed(odds.bonus), dc: odds.dc }),
      urgent: true,
      controls: [
        { label: t("ground.prompt.take"), icon: "burst", primary: true, command: answer(true) },
        { label: t("ground.prompt.letPass"), command: answer(false) },
      ],
    },
  ];
}

function unitPrompts(view: GroundView, unit: GroundUnit): Prompt[] {
  const { battle, t, viewer } = view;
  const { id, name, request } = unit;
  if (unit.owes === "retreat" && isStanding(unit)) {
    const retreat = (to: Square): Command => ({ type: "retreat", unit: id, to });
    const squares = menuOf(t("ground.prompt.retreatTo"), retreat, retreatSquares(battle, unit), undefined, squareName);
    return [
      {
        title: t("ground.prompt.retreat", { unit: name }),
        text: t("ground.prompt.retreatHow"),
        urgent: true,
        controls: [squares, ...(viewer.isGM ? [retreatMenu(view, unit)] : [])],
      },
    ];
  }
  if (request === null) return [];
  if (!viewer.isGM) return [{ title: t("ground.prompt.asked", { unit: name }), text: request }];
  const controls: Control[] = [
    // With no effect: the request's words are only what the player hopes for.
    menuOf(t("ground.prompt.quickRoll"), (dc) => ({ type: "special", unit: id, dc }), QUICK_DCS, undefined),
    { label: t("ground.prompt.decline"), icon: "xmark", command: { type: "declineSpecial", unit: id } },
  ];
  const title = t("ground.prompt.asks", { unit: name });
  const text = request
    ? t("ground.prompt.request", { request, hint: t("ground.prompt.rollHint") })
    : t("ground.prompt.rollHint");
  return [{ title, text, urgent: true, ruling: { unit: id, name }, controls }];
}

type Objective = GroundView["battle"]["objectives"][number];

const listScores = ({ t }: GroundView, scores: Objective["progress"]): string =>
  scores.map(([side, score]) => `${sideName(t, side)} ${score}`).join(" \u00b7 ");

/** A side that is out of sight keeps the last score that the viewer was `told` of. */
export function objectiveResults(view: GroundView, told: readonly BattleEvent[]): string[] {
  const { battle, t } = view;
  return battle.objectives.map((objective) => {
    const { name, goal } = objective;
    const known = objective.progress.flatMap(([side, score]): Objective["progress"] => {
      const last = told.filter((event) => event.name === name && event.side === side).pop()?.score;
      return knowsSide(view, side) ? [[side, score]] : last === undefined ? [] : [[side, last]];
    });
    const winners = known.filter(([, score]) => goal !== null && score >= goal).map(([side]) => sideName(t, side));
    const values = { name, goal, sides: winners.join(", "), scores: listScores(view, known) || t("report.noScores") };
    return t(
      goal === null ? "report.objective" : winners.length > 0 ? "report.objectiveMet" : "report.objectiveUnmet",
      values,
    );
  });
}

function objectivePrompts(view: GroundView): Prompt[] {
  const { battle, t, viewer } = view;
  return battle.objectives.map((objective) => {
    const { name, progress } = objective;
    const scores = progress.filter(([side]) => knowsSide(view, side));
    const entries = [1, -1].flatMap((amount) =>
      sidesOf(battle).map((side): Button => ({
        label: `${sideName(t, side)} ${signed(amount)}`,
        command: { type: "score", name, side, amount },
      })),
    );
    return {
      title: objectiveTitle(t, objective),
      text: listScores(view, scores),
      controls: viewer.isGM && !isSeating(battle) ? [{ label: t("ground.prompt.score"), entries }] : [],
    };
  });
}

export function groundPrompts(view: GroundView): Prompt[] {
  const own = visibleUnits(view).filter(({ id }) => view.viewer.owns(id));
  return [
    ...(isSeating(view.battle) ? declarationPrompts(view, own) : []),
    ...counterattackPrompts(view),
    ...own.flatMap((unit) => unitPrompts(view, unit)),
    ...objectivePrompts(view),
  ];
}
