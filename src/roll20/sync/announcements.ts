import { systemKeepsHp } from "../../authority/health";
import { MINUTE, timerEndIn } from "../../authority/ledger";
import { hiddenAmong, readEntry } from "../../authority/log";
import type { Participant } from "../../authority/permission";
import { isPresent, isSeating, type Battle, type Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { nameOf, ONLOOKER } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { COLORS, distanceBetween, type Point } from "../../presentation/shapes";
import { awaitedIn, timeLeft, waitingHits } from "../../presentation/status-view";
import { rulesOf, type Command } from "../../rules";
import { hitsBlock } from "../cards/attack-cards";
import { commandButton } from "../cards/controls";
import { promptSections, statusCard, waitingButtons, waitingSlip } from "../cards/fight-cards";
import { unitCard } from "../cards/unit-card";
import { announce, hasNews, whisper } from "../chat/whisper";
import { frame, markupOf, section, slip, strong, warning } from "../chat/widgets";
import { currentFight, type Fight, type FightView } from "../fight";
import { after } from "../guarded";
import { boardFrameOf } from "../pages";
import { fightViewOf, GM, isUnattended, ownersOnline, playersOnline } from "../people";
import type { Session } from "../session";
import { t } from "../text";
import { boxOf, spotOf, withTokens, type UnitToken } from "./tokens";

// Each person is whispered only what is new to them.

/** The awaited unit that the viewer plays, if any. */
function unitToPlay(session: Session, { fight, view }: FightView): Unit | undefined {
  const { viewer } = view;
  const theirs = awaitedIn(view).filter(({ id }) => (viewer.isGM ? isUnattended(fight, id) : viewer.owns(id)));
  return theirs.find(({ id }) => id === session.selections.get(viewer.id)) ?? theirs[0];
}

/** In a side's phase, every click changes every card a little. A new card is sent only when this key changes. */
function sideTurnKey(battle: Battle, unit: Unit | undefined): string | undefined {
  if (!unit || !turnOrderOf(battle).sharesTurns) return undefined;
  return JSON.stringify([battle.round, unit, rulesOf(battle).answerers?.(battle).length]);
}

/** The tracker shows whose turn it is, so the GM is not told of an ordinary turn that a player takes. */
function isPlayersTurn({ fight, view }: FightView): boolean {
  const { battle } = view;
  if (isSeating(battle) || turnOrderOf(battle).sharesTurns || rulesOf(battle).answerers?.(battle).length) return false;
  return awaitedIn(view).some(({ id, acting }) => acting && !isUnattended(fight, id));
}

/** After an attack that leaves a card no button that its last one lacks, that one still serves. */
function isRepeat({ ledger, battle }: Fight, card: string, last: string = ""): boolean {
  // On the Ground Grid the same move may now draw a counterattack, which its button must say.
  if (!systemKeepsHp(battle)) return false;
  if (readEntry(ledger, ledger.head.logged - 1)?.command?.type !== "attack") return false;
  return card.match(/href="[^"]*"/g)?.every((link) => last.includes(link)) ?? false;
}

/** Hits that wait for Apply go under the rolls that everybody is about to get, so that players can react to them too. */
function announceHits(fight: Fight): boolean {
  const ids = waitingHits(fight.battle).flatMap(({ unit, target }) => [unit, target]);
  const isOpen = hasNews() && ids.length > 0 && hiddenAmong(fight.battle, ids).length === 0;
  if (isOpen) announce(frame(COLORS.acting, hitsBlock(fightViewOf(fight, ONLOOKER))));
  return isOpen;
}

function promptViewer(session: Session, fight: Fight, viewer: Participant): void {
  const fightView = fightViewOf(fight, viewer);
  const before = session.prompted.get(viewer.id);
  const prompts = promptSections(fightView).map(markupOf);
  const unseen = prompts.filter((markup) => markup && !before?.prompts.has(markup));
  const hits = viewer.isGM ? markupOf(hitsBlock(fightView)) : "";
  const newPrompts = unseen.filter((markup) => markup !== hits || !announceHits(fight)).map((markup) => ({ markup }));

  const unit = unitToPlay(session, fightView);
  const sideKey = sideTurnKey(fight.battle, unit);
  const hasCardAlready = sideKey !== undefined && sideKey === before?.turnKey;
  const ownCard = !hasCardAlready && unit && unitCard(fightView, unit, { ifUseful: true });
  const isWaiting = !hasCardAlready && viewer.isGM && !ownCard && !isPlayersTurn(fightView);
  const turnCard = isWaiting ? waitingSlip(fightView) : ownCard;
  const turnKey = sideKey ?? markupOf(turnCard);
  const isNewTurn = turnKey !== before?.turnKey && !isRepeat(fight, turnKey, before?.turnKey);
  session.prompted.set(viewer.id, { prompts: new Set(prompts), turnKey });

  if (newPrompts.length === 0) return whisper(viewer, isNewTurn && turnCard);
  const status = statusCard(fightView, newPrompts, isWaiting && section(waitingButtons(fightView)));
  whisper(viewer, [status, isNewTurn && ownCard]);
}

export function promptEveryone(session: Session, fight: Fight): void {
  const present = [GM, ...playersOnline(fight)];
  const absent = [...session.prompted.keys()].filter((id) => !present.some((viewer) => viewer.id === id));
  for (const id of absent) session.prompted.delete(id);
  for (const viewer of present) promptViewer(session, fight, viewer);
}

/** Chat cannot count down, so the last minute and the end are announced. */
export function watchTimer(session: Session, { ledger }: Fight): void {
  const endsAt = timerEndIn(ledger);
  if (endsAt === undefined || endsAt === session.watchedTimer) return;
  session.watchedTimer = endsAt;
  for (const time of [endsAt - MINUTE, endsAt].filter((each) => each > Date.now())) {
    const tell = (): void => {
      const fight = currentFight();
      if (fight && timerEndIn(fight.ledger) === endsAt) announce(slip(strong(timeLeft(t, endsAt, time))));
    };
    after(time - Date.now(), tell);
  }
}

const MAX_TOLD = 5;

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

const placedTokens = (fight: Fight): UnitToken[] =>
  withTokens(fight, fight.battle.units).filter(({ unit }) => isPresent(unit) && unit.at !== null);

export function noteSpots(session: Session, fight: Fight | undefined): void {
  session.spots = new Map(fight ? placedTokens(fight).map(({ token }) => [token.id, spotOf(token)]) : []);
}

/**
 * Warns of tokens that another script moved, before they are put back. Such a move fires no event, and is not treated
 * as a request: a shove costs no Move, and TokenLock only moves a token back.
 */
export function warnOfStrays(session: Session, fight: Fight): void {
  const strays = placedTokens(fight).flatMap(({ unit, token }) => {
    const origin = session.spots.get(unit.id);
    return origin && distanceBetween(origin, spotOf(token)) >= 1 ? [{ unit, token, origin }] : [];
  });
  for (const { unit, token, origin } of strays.slice(0, MAX_TOLD)) {
    const command = placeCommand(fightViewOf(fight, GM), unit, token, origin);
    const button = command && commandButton(fight, { label: t("roll20.placeThere"), command });
    for (const viewer of [GM, ...ownersOnline(fight, unit.id)]) {
      const text = t("roll20.movedByScript", { unit: nameOf(fightViewOf(fight, viewer).view, unit.id) });
      whisper(viewer, warning(text, viewer.isGM && button));
    }
  }
}
