import { accept } from "../authority/accept";
import type { HostView, TrackerMove } from "../authority/host-view";
import { dueAction } from "../authority/npc-orders";
import type { Participant } from "../authority/permission";
import { MAX_SYNC_STEPS, reconcile, type SyncStep, type Unfollowed } from "../authority/reconcile";
import { followHost, type Save } from "../authority/saves";
import { isLogged, type EditRequest } from "../authority/sync-step";
import type { Problem } from "../engine/result";
import { nameOf, ONLOOKER } from "../presentation/perspective";
import { COLORS, type Point } from "../presentation/shapes";
import { wordProblem } from "../presentation/wording";
import type { AnyCommand } from "../rules/rule-sets";
import { postResult, refusalSlip } from "./cards/notices";
import { rosterNotice } from "./cards/roster-cards";
import { whisper } from "./chat/whisper";
import { banner, note, warning } from "./chat/widgets";
import { currentFight, type Fight } from "./fight";
import { endAfterAttack } from "./last-attack";
import { milestoneChanges } from "./milestones";
import { fightViewOf, GM, ownersOnline } from "./people";
import { pluginOf } from "./plugins";
import type { Session } from "./session";
import { keepWithinLimit } from "./state-limit";
import { write } from "./store";
import { noteSpots, promptEveryone, warnOfStrays, watchTimer } from "./sync/announcements";
import { drawBoard, drawForGm } from "./sync/drawing";
import { hostViewOf, lastSeen, pushStatus, restoreBars, saveSnapshots } from "./sync/host-view";
import { numberNamesakes, showNumbers } from "./sync/namesakes";
import { placeTokens } from "./sync/tokens";
import { t } from "./text";
import { excludeTurnMarkers, leftOutOn } from "./tracker/entries";
import { followTracker, moveAfterFinishing } from "./tracker/follow";
import { showTurn } from "./tracker/lineup";

// The sandbox runs one handler at a time, so there is no queue: pull, judge, roll, save, and then push.

export const D20 = 20;
const MAX_WARNINGS = 3;
const ORDERS: Participant = { ...GM, name: t("orders.open") };
const TRACKER: Participant = { ...ONLOOKER, name: t("log.tracker") };

function commit(save: Save): void {
  write("battle", save.changes);
  const fight = currentFight();
  if (!fight) return;
  write("battle", milestoneChanges(fight.ledger, save.entry));
  keepWithinLimit();
  drawForGm(fight.page.id, []);
  postResult(fight, save.entry);
}

/** An NPC's last attack ends its turn, in the same undo step. */
function endSpentTurn(sender: Participant, attack: AnyCommand): void {
  const fight = currentFight();
  const command = fight && endAfterAttack(fightViewOf(fight, GM), attack);
  if (!command) return;
  const accepted = accept(
    fight.ledger,
    { id: String(fight.ledger.head.logged), sender, command, joins: true },
    "block",
  );
  const save = accepted.ok ? accepted.complete([]) : accepted;
  if (save.ok) commit(save);
}

/** Judges, rolls and saves a command. Returns the problem if it is refused. */
export function submit(session: Session, fight: Fight, sender: Participant, command: AnyCommand): Problem | undefined {
  const { ledger, setup } = fight;
  const accepted = accept(
    ledger,
    { id: String(ledger.head.logged), sender, command, now: Date.now(), facts: fightViewOf(fight, GM).view },
    setup.enforcement,
  );
  if (!accepted.ok) return accepted.error;
  const save = accepted.complete(Array.from({ length: accepted.dice }, () => randomInteger(D20)));
  if (!save.ok) return save.error;
  if (command.unit) session.selections.set(sender.isGM ? GM.id : sender.id, command.unit);
  commit(save);
  endSpentTurn(sender, command);
  if (save.changes.restoration) pullFromHost(session, { countsCasualties: false });
  // Confirm an End turn, since the player gets no other message for it.
  const isQuiet = save.entry.events.every(({ type }) => type === "turnEnded" && !sender.isGM);
  if (isQuiet) whisper(sender, banner(COLORS.reach, t("roll20.done")));
  return undefined;
}

function wordUnfollowed(fight: Fight, { name, problem }: Unfollowed): string {
  const reason = wordProblem(fightViewOf(fight, GM).view, problem);
  return name === undefined ? t("notice.cannotFollow", { reason }) : t("roll20.cannotJoin", { name, reason });
}

function saveStep(fight: Fight, step: SyncStep): void {
  const { snapshots = new Map(), changes = {}, declined = [] } = step;
  const { ledger } = fight;
  const origin = { id: String(ledger.head.logged), sender: TRACKER };
  const save = isLogged(step) ? followHost(ledger, origin, step) : undefined;
  saveSnapshots(snapshots);
  write("battle", changes);
  if (save?.ok) commit(save);
  for (const problem of declined.slice(0, MAX_WARNINGS)) whisper(GM, warning(wordUnfollowed(fight, { problem })));
}

/**
 * Judges a token edit as its player's request. The GM also gets any refusal, and can override it if the edit was
 * theirs.
 */
function judgeRequest(session: Session, { unit, author, command }: EditRequest): void {
  const fight = currentFight();
  const problem = fight && submit(session, fight, author, command);
  if (!fight || !problem) return;
  for (const viewer of [...ownersOnline(fight, unit), GM]) {
    const fightView = fightViewOf(fight, viewer);
    const why = note(t("roll20.editHeld", { unit: nameOf(fightView.view, unit) }));
    whisper(viewer, [refusalSlip(fightView, problem, command), why]);
  }
}

function warnOf(session: Session, fight: Fight, unfollowed: readonly Unfollowed[]): void {
  const texts = unfollowed.map((each) => wordUnfollowed(fight, each));
  const fresh = texts.filter((text) => !session.warnings.has(text)).slice(0, MAX_WARNINGS);
  session.warnings = new Set(texts);
  const warnings = fresh.map((text) => warning(text));
  whisper(GM, warnings);
}

function readTracker(session: Session, fight: Fight): TrackerMove | undefined {
  whisper(GM, rosterNotice(fight, "markers", excludeTurnMarkers(fight, fight.battle)));
  return followTracker(fight, session.trackerCause);
}

/** Brings the battle in step with the tracker and the tokens. */
export function pullFromHost(session: Session, { countsCasualties }: Pick<HostView, "countsCasualties">): void {
  const opened = currentFight();
  if (opened) restoreBars(opened);
  const move = opened && readTracker(session, opened);
  if (opened) numberNamesakes(opened, opened.battle.units);
  let isMoveFollowed = false;
  for (let taken = 0; taken < MAX_SYNC_STEPS; taken++) {
    const fight = currentFight();
    if (!fight) return;
    const host = hostViewOf(fight, countsCasualties, isMoveFollowed ? undefined : (move ?? moveAfterFinishing(fight)));
    const { step, unfollowed } = reconcile(fight.battle, (id) => lastSeen(fight, id), host, fight.ledger);
    if (!step) return warnOf(session, fight, unfollowed);
    saveStep(fight, step);
    if (step.request) judgeRequest(session, step.request);
    if (step.followsTracker) isMoveFollowed = true;
  }
}

/** Carries out orders. It reconciles after each, since the next unit may be skipped or be under orders too. */
function followOrders(session: Session): void {
  for (let taken = 0; taken < MAX_SYNC_STEPS && session.casualtyTimer === undefined; taken++) {
    const fight = currentFight();
    const deed = fight && dueAction(fight.ledger, fightViewOf(fight, GM).view);
    if (!deed || submit(session, fight, ORDERS, deed.sent)) return;
    showOnTable();
    pullFromHost(session, { countsCasualties: true });
    showOnTable();
  }
}

/** Brings the tokens, the tracker, the map and everyone's cards in step with the battle. */
export function pushToHost(session: Session, origins?: ReadonlyMap<string, Point>): void {
  const before = currentFight();
  if (before) warnOfStrays(session, before);
  showOnTable(origins);
  followOrders(session);
  const fight = currentFight();
  noteSpots(session, fight);
  showNumbers(fight);
  if (!fight) return;
  promptEveryone(session, fight);
  watchTimer(session, fight);
}

function showOnTable(origins?: ReadonlyMap<string, Point>): void {
  const fight = currentFight();
  if (!fight) return;
  const leftOut = leftOutOn(fight);
  placeTokens(fight, leftOut, origins);
  pushStatus(fight, leftOut);
  pluginOf(fight.battle).pushToHost?.(fightViewOf(fight, GM));
  showTurn(fight);
  drawBoard(fight.page.id);
}
