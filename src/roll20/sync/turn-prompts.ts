import type { Participant } from "../../authority/permission";
import type { Battle, Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { awaitedIn } from "../../presentation/status-view";
import { rulesOf } from "../../rules";
import { promptSections, statusCard, waitingButtons, waitingSlip } from "../cards/fight-cards";
import { unitCard } from "../cards/unit-card";
import { markupOf } from "../chat/html";
import { whisper } from "../chat/whisper";
import { section } from "../chat/widgets";
import type { Fight, FightView } from "../fight";
import { fightViewOf, GM, isUnattended, playersOnline } from "../people";
import type { Session } from "../session";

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

function promptViewer(session: Session, fight: Fight, viewer: Participant): void {
  const fightView = fightViewOf(fight, viewer);
  const before = session.prompted.get(viewer.id);
  const prompts = promptSections(fightView).map(markupOf);
  const newPrompts = prompts.filter((markup) => markup && !before?.prompts.has(markup)).map((markup) => ({ markup }));

  const unit = unitToPlay(session, fightView);
  const sideKey = sideTurnKey(fight.battle, unit);
  const hasCardAlready = sideKey !== undefined && sideKey === before?.turnKey;
  const ownCard = !hasCardAlready && unit && unitCard(fightView, unit, { ifUseful: true });
  const isWaiting = !hasCardAlready && viewer.isGM && !ownCard;
  const turnCard = isWaiting ? waitingSlip(fightView) : ownCard;
  const turnKey = sideKey ?? markupOf(turnCard);
  const isNewTurn = turnKey !== before?.turnKey;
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
