import type { Participant } from "../../authority/permission";
import { actsBySides } from "../../engine/turns";
import { awaitedIn } from "../../presentation/status-view";
import { rulesOf } from "../../rules";
import { promptSections, statusCard, waitingButtons, waitingSlip } from "../cards/fight-cards";
import { unitCard } from "../cards/unit-card";
import { markupOf } from "../chat/html";
import { whisper } from "../chat/whisper";
import { section } from "../chat/widgets";
import type { Fight } from "../fight";
import { fightViewOf, GM, isUnattended, playersOnline } from "../people";
import { session } from "../session";

// Each person is whispered only what is new to them.

/** Everyone's, or those of one viewer. */
export function forgetPrompts(viewerId?: string): void {
  if (viewerId) session.prompted.delete(viewerId);
  else session.prompted.clear();
}

function promptViewer(fight: Fight, viewer: Participant): void {
  const { battle } = fight;
  const fightView = fightViewOf(fight, viewer);
  const before = session.prompted.get(viewer.id);
  const prompts = promptSections(fightView).map(markupOf);
  const fresh = prompts.filter((markup) => markup && !before?.prompts.has(markup)).map((markup) => ({ markup }));

  const awaited = awaitedIn(fightView.view);
  const theirs = awaited.filter(({ id }) => (viewer.isGM ? isUnattended(fight, id) : viewer.owns(id)));
  const unit = theirs.find(({ id }) => id === session.selections.get(viewer.id)) ?? theirs[0];
  // When thirty act at once, each click changes every card a little. Only a change to the unit itself earns a new one.
  const gist =
    unit && actsBySides(battle) && JSON.stringify([battle.round, unit, rulesOf(battle).answerers?.(battle).length]);
  const isStill = !!gist && gist === before?.turn;
  const ownCard = unit && !isStill && unitCard(fightView, unit, true);
  const waiting = viewer.isGM && !ownCard && !isStill && waitingSlip(fightView);
  const turn = gist || markupOf(ownCard || waiting);

  session.prompted.set(viewer.id, { prompts: new Set(prompts), turn });
  const next = turn !== before?.turn && (ownCard || waiting);
  if (fresh.length === 0) whisper(viewer, next);
  else whisper(viewer, [statusCard(fightView, fresh, waiting && section(waitingButtons(fightView))), ownCard && next]);
}

export function promptEveryone(fight: Fight): void {
  const present = [GM, ...playersOnline(fight)];
  for (const id of session.prompted.keys())
    if (!present.some((viewer) => viewer.id === id)) session.prompted.delete(id);
  for (const viewer of present) promptViewer(fight, viewer);
}
