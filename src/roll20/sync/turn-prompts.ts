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

// Each person is whispered only what is new to them. A restart forgets this, and so sends everything once more.

interface Told {
  readonly prompts: ReadonlySet<string>;
  readonly turn: string;
}

const told = new Map<string, Told>();
/** The unit that each person last played, which stays in hand while a whole side acts. */
const picked = new Map<string, string>();

const keyOf = (viewer: Participant): string => (viewer.isGM ? GM.id : viewer.id);

export function pick(viewer: Participant, unitId: string): void {
  picked.set(keyOf(viewer), unitId);
}

/** Everyone's, or those of one viewer. */
export function forgetPrompts(viewerId?: string): void {
  if (viewerId) told.delete(viewerId);
  else told.clear();
}

function promptViewer(fight: Fight, viewer: Participant): void {
  const { battle } = fight;
  const fightView = fightViewOf(fight, viewer);
  const before = told.get(viewer.id);
  const prompts = promptSections(fightView).map(markupOf);
  const fresh = prompts.filter((markup) => markup && !before?.prompts.has(markup)).map((markup) => ({ markup }));

  const awaited = awaitedIn(fightView.view);
  const theirs = awaited.filter(({ id }) => (viewer.isGM ? isUnattended(fight, id) : viewer.owns(id)));
  const unit = theirs.find(({ id }) => id === picked.get(viewer.id)) ?? theirs[0];
  // When thirty act at once, each click changes every card a little. Only a change to the unit itself earns a new one.
  const gist =
    unit && actsBySides(battle) && JSON.stringify([battle.round, unit, rulesOf(battle).answerers?.(battle).length]);
  const isStill = !!gist && gist === before?.turn;
  const hand = unit && !isStill && unitCard(fightView, unit, true);
  const waiting = viewer.isGM && !hand && !isStill && waitingSlip(fightView);
  const turn = gist || markupOf(hand || waiting);

  told.set(viewer.id, { prompts: new Set(prompts), turn });
  const next = turn !== before?.turn && (hand || waiting);
  if (fresh.length === 0) whisper(viewer, next);
  else whisper(viewer, [statusCard(fightView, fresh, waiting && section(waitingButtons(fightView))), hand && next]);
}

export function promptEveryone(fight: Fight): void {
  const present = [GM, ...playersOnline(fight)];
  for (const id of told.keys()) if (!present.some((viewer) => viewer.id === id)) told.delete(id);
  for (const viewer of present) promptViewer(fight, viewer);
}
