import { isPresent, type Unit } from "../../engine/battle";
import { nameOf } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { distanceBetween, type Point } from "../../presentation/shapes";
import type { Command } from "../../rules/commands";
import { commandButton } from "../cards/controls";
import { warning } from "../cards/notices";
import { whisper } from "../chat/whisper";
import type { Fight, FightView } from "../fight";
import { boardFrameOf } from "../pages";
import { fightViewOf, GM, ownersOnline } from "../people";
import type { Session } from "../session";
import { t } from "../text";
import { boxOf, spotOf, tokenOn } from "./tokens";

const MOST_TOLD = 5;

/** The GM's command that puts a unit, for free, where its token was dropped. */
export function placeCommand(
  { fight, view }: FightView,
  unit: Unit,
  token: Roll20.Graphic,
  origin: Point,
): Command | undefined {
  const boxes = new Map([[unit.id, boxOf(token, origin)]]);
  const drop = presenterOf(fight.battle).drop(view, boardFrameOf(fight), unit, [spotOf(token)], boxes);
  return drop.ok ? { type: "place", unit: unit.id, at: drop.at, override: true } : undefined;
}

const placedTokens = (fight: Fight): { unit: Unit; token: Roll20.Graphic }[] =>
  fight.battle.units.flatMap((unit) => {
    const token = isPresent(unit) && unit.at !== null && tokenOn(fight, unit.id);
    return token ? [{ unit, token }] : [];
  });

export function noteSpots(session: Session, fight: Fight | undefined): void {
  session.spots = new Map(fight ? placedTokens(fight).map(({ token }) => [token.id, spotOf(token)]) : []);
}

/**
 * Warns of tokens that another script moved, before they are put back. Such a move fires no event, and is not treated
 * as a request: a shove costs no Move, and TokenLock only moves a token back.
 */
export function tellOfStrays(session: Session, fight: Fight): void {
  const strays = placedTokens(fight).flatMap(({ unit, token }) => {
    const origin = session.spots.get(unit.id);
    return origin && distanceBetween(origin, spotOf(token)) >= 1 ? [{ unit, token, origin }] : [];
  });
  for (const { unit, token, origin } of strays.slice(0, MOST_TOLD)) {
    const command = placeCommand(fightViewOf(fight, GM), unit, token, origin);
    const button = command && commandButton(fight, { label: t("roll20.placeThere"), command });
    for (const viewer of [GM, ...ownersOnline(fight, unit.id)]) {
      const text = t("roll20.movedByScript", { unit: nameOf(fightViewOf(fight, viewer).view, unit.id) });
      whisper(viewer, warning(text, viewer.isGM && button));
    }
  }
}
