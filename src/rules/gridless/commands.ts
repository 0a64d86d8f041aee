import { attackOffers } from "../../engine/attacks";
import { isPresent, isSeating } from "../../engine/battle";
import { budgetCommands } from "../../engine/budget";
import { isSeated, type CommandIn } from "../../engine/command";
import { commonCommands } from "../../engine/common-commands";
import { flightOffers } from "../../engine/flight";
import { AWAY, linksOf, type Link } from "./board";
import { chaseCommands } from "./chase";
import { correctionCommands, doorCommands } from "./corrections";
import { canStepAside, moveCommands, partingCommands, stillToAnswer } from "./moves";
import { placesOf } from "./places";
import { singleStepsOf } from "./position";
import { areClose, isEngaged } from "./range";
import { RouteSearch } from "./routes";
import { gridlessMove, type GridlessBattle, type GridlessUnit, type SeatedUnit } from "./state";

export const gridlessCommands = {
  ...commonCommands,
  ...budgetCommands,
  ...moveCommands,
  ...partingCommands,
  ...chaseCommands,
  ...correctionCommands,
  ...doorCommands,
};

export type GridlessCommand = CommandIn<typeof gridlessCommands>;

function retreatsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  if (!isEngaged(battle, unit)) return [];
  return [...new Set([unit.at, ...singleStepsOf(battle, unit).map(({ to }) => to)])];
}

const doorsOf = ({ board }: GridlessBattle, { at }: SeatedUnit): Link[] =>
  linksOf(board).filter(({ door, between }) => door && between.includes(at));

/** The circles have 73 places, so only those that a whole turn might reach are worth listing. */
function destinationsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  const { board, options } = battle;
  const places = placesOf(board);
  const moves = Math.max(...[options, unit.budget].map(({ actions, freeMoves }) => actions + freeMoves));
  const around = new RouteSearch(places, unit.at, { by: "sight" });
  const isWorthListing = (to: string): boolean =>
    board.method !== "circles" || unit.at === AWAY || (around.to(to)?.steps ?? 0) <= moves * unit.speed;
  return [...places.keys()].filter(
    (to) => to !== AWAY && (to === unit.at ? canStepAside(battle, unit) : isWorthListing(to)),
  );
}

export function offersTo(battle: GridlessBattle, actor: GridlessUnit): GridlessCommand[] {
  const unit = actor.id;
  if (!isSeated(actor)) return [...placesOf(battle.board).keys()].map((at) => ({ type: "seat", unit, at }));
  if (isSeating(battle) || actor.object) return [];
  if (stillToAnswer(battle).includes(unit)) return [true, false].map((take) => ({ type: "react", unit, take }));

  const others = battle.units.filter((other) => isPresent(other) && !other.hidden && !areClose(battle, actor, other));
  return [
    ...(gridlessMove.of(battle)?.unit === unit ? [{ type: "resume", unit } as const] : []),
    ...attackOffers(battle, actor),
    ...others.map(({ id }): GridlessCommand => ({ type: "move", unit, closeTo: id })),
    ...destinationsOf(battle, actor).map((to): GridlessCommand => ({ type: "move", unit, to })),
    ...retreatsOf(battle, actor).map((to): GridlessCommand => ({ type: "disengage", unit, to })),
    ...flightOffers(actor),
    ...doorsOf(battle, actor).map(({ between, open }) => ({ type: "useDoor", unit, between, open: !open }) as const),
    { type: "other", unit },
    { type: "endTurn", unit },
  ];
}
