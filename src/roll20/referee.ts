import { accept, type Submission } from "../authority/accept";
import { isLogged, type Counting, type EditRequest, type SyncStep } from "../authority/host-view";
import type { LogEntry } from "../authority/log";
import { eventsWith } from "../authority/messages";
import { dueAction, hitChanges } from "../authority/npc-orders";
import type { Enforcement, Participant } from "../authority/permission";
import { MAX_SYNC_STEPS, reconcile, type Unfollowed } from "../authority/reconcile";
import { followHost, type Save } from "../authority/saves";
import { isSeating } from "../engine/battle";
import type { Problem, Result } from "../engine/result";
import { nameOf, ONLOOKER } from "../presentation/perspective";
import { linesTaken } from "../presentation/seating";
import { COLORS, type Point } from "../presentation/shapes";
import { wordHit } from "../presentation/status-view";
import { wordProblem } from "../presentation/wording";
import type { AnyCommand } from "../rules";
import { thenRoll } from "./cards/controls";
import { postResult, refusalSlip } from "./cards/notices";
import { rosterNotice } from "./cards/setup-cards";
import { whisper } from "./chat/whisper";
import { banner, button, note, slip, warning } from "./chat/widgets";
import { currentFight, type Fight } from "./fight";
import { after } from "./guarded";
import { fightViewOf, GM, lastLineKey, ownersOnline } from "./people";
import { pluginOf } from "./plugins";
import type { Session } from "./session";
import { D20, dealDamage, endAfterAttack, expectRoll, strike } from "./sheets/attacks";
import { rollLine } from "./sheets/characters";
import { keepWithinLimit, milestoneChanges } from "./state-limit";
import { write } from "./store";
import { noteSpots, promptEveryone, warnOfStrays, watchTimer } from "./sync/announcements";
import { drawBoard, drawForGm } from "./sync/drawing";
import { hostViewOf, pushStatus, restoreBars, saveSnapshots } from "./sync/host-view";
import { numberNamesakes, showNumbers } from "./sync/namesakes";
import { placeTokens } from "./sync/tokens";
import { t } from "./text";
import { followTracker, moveAfterFinishing } from "./tracker/follow";
import { excludeTurnMarkers, leftOutOn, showTurn } from "./tracker/lineup";

// The sandbox runs one handler at a time, so there is no queue: pull, judge, roll, save, and then push.

/** Roll20 stops a script that runs for long, so further orders are played after a pause. */
const MAX_ORDERS_AT_ONCE = 80;
const MAX_WARNINGS = 3;
const SYSTEM_ROLLS = eventsWith("systemRoll");
const ORDERS: Participant = { ...GM, name: t("orders.open") };
const TRACKER: Participant = { ...ONLOOKER, name: t("log.tracker") };

function commit(save: Save): void {
  write("battle", save.changes);
  const fight = currentFight();
  if (!fight) return;
  write("battle", milestoneChanges(fight.ledger, save.entry));
  const lines = [...linesTaken(fightViewOf(fight, GM).view, save.entry)];
  write("game", Object.fromEntries(lines.map(([id, line]) => [lastLineKey(fight, id), line])));
  keepWithinLimit();
  drawForGm(fight.page.id, []);
  postResult(fight, save.entry);
}

/** Judges a command and rolls its dice. */
function judge({ ledger }: Fight, order: Omit<Submission, "id">, enforcement: Enforcement): Result<Save> {
  const accepted = accept(ledger, { id: String(ledger.head.logged), ...order }, enforcement);
  return accepted.ok ? accepted.complete(Array.from({ length: accepted.dice }, () => randomInteger(D20))) : accepted;
}

/** An NPC's last attack ends its turn, in the same undo step. */
function endSpentTurn(sender: Participant, attack: AnyCommand): void {
  const fight = currentFight();
  const command = fight && endAfterAttack(fightViewOf(fight, GM), attack);
  const save = command && judge(fight, { sender, command, joins: true }, "block");
  if (save?.ok) commit(save);
}

/** An attack that was charged with no roll, as after the GM allowed it or its move waited, gets a button for that roll. */
function awaitRoll(session: Session, fight: Fight, { events }: LogEntry): void {
  const { unit, item } = events.find(({ type, outcome }) => SYSTEM_ROLLS.includes(type) && !outcome) ?? {};
  if (!unit) return;
  expectRoll(session, fight, unit, false);
  const roll = rollLine(fight, unit, item);
  if (!roll) return;
  const offer = slip(button(t("roll20.sheets.roll", { item }), thenRoll({ markup: "!" }, roll), "primary"));
  whisper(ownersOnline(fight, unit)[0] ?? GM, offer);
}

/** `isRolled` says that the sheet has rolled the command, or is about to. */
type Rolls = Pick<Submission, "roll" | "rolled"> & { readonly isRolled?: boolean };

/** Judges, rolls and saves a command. Returns the problem if it is refused. */
export function submit(
  session: Session,
  fight: Fight,
  sender: Participant,
  command: AnyCommand,
  { isRolled, ...rolls }: Rolls = {},
): Problem | undefined {
  const facts = fightViewOf(fight, GM).view;
  const save = judge(fight, { sender, command, now: Date.now(), facts, ...rolls }, fight.setup.enforcement);
  if (!save.ok) return save.error;
  if (command.unit) session.selections.set(sender.isGM ? GM.id : sender.id, command.unit);
  commit(save);
  if (!isRolled) awaitRoll(session, fight, save.entry);
  if (save.entry.events.some(({ type }) => type === "attacked")) endSpentTurn(sender, command);
  if (save.changes.restoration) pullFromHost(session, { countsCasualties: false });
  // Confirm an End turn, since the player gets no other message for it.
  const isQuiet =
    command.type !== "applyHits" && save.entry.events.every(({ type }) => type === "turnEnded" && !sender.isGM);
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

/** Brings the battle in step with the tracker and the tokens. */
export function pullFromHost(session: Session, counting: Counting): void {
  const opened = currentFight();
  if (!opened) return;
  restoreBars(opened);
  whisper(GM, rosterNotice(opened, "markers", excludeTurnMarkers(opened, opened.battle)));
  const move = followTracker(opened, session.trackerCause);
  numberNamesakes(opened, opened.battle.units);
  let isMoveFollowed = false;
  for (let taken = 0; taken < MAX_SYNC_STEPS; taken++) {
    const fight = currentFight();
    if (!fight) return;
    const host = hostViewOf(fight, counting, isMoveFollowed ? undefined : (move ?? moveAfterFinishing(fight)));
    const { step, unfollowed } = reconcile(fight.ledger, host);
    if (!step) return warnOf(session, fight, unfollowed);
    saveStep(fight, step);
    if (step.request) judgeRequest(session, step.request);
    if (step.followsTracker) isMoveFollowed = true;
  }
}

/** Deals the damage of the hits that wait for no Apply, each as the result of its own attack. */
function landHits(session: Session): void {
  for (const hit of currentFight()?.battle.hits?.filter(({ waits }) => !waits) ?? []) {
    const fight = currentFight();
    if (fight && !dealDamage(fight, hit))
      whisper(
        GM,
        warning(t("roll20.sheets.notDealt", { hit: wordHit(fightViewOf(fight, GM).view, hit), working: hit.working })),
      );
    pullFromHost(session, { countsCasualties: true, credits: [{ unit: hit.target, by: hit.unit, entry: hit.entry }] });
    const { ledger } = currentFight() ?? {};
    if (ledger) write("battle", hitChanges(ledger, hit.entry));
  }
}

/**
 * Carries out orders, and returns whether they will go on by themselves after a pause. It reconciles after each, since
 * the next unit may be skipped or be under orders too.
 */
function followOrders(session: Session): boolean {
  for (let taken = 0; taken < MAX_ORDERS_AT_ONCE; taken++) {
    const fight = currentFight();
    if (!fight) return false;
    const fightView = fightViewOf(fight, GM);
    const deed = dueAction(fight.ledger, fightView.view);
    if (!deed || session.casualtyTimer !== undefined) return !!deed;
    const rolled = deed.by === "strike" ? strike(fightView, deed) : undefined;
    if (submit(session, fight, ORDERS, deed.sent, { rolled })) return false;
    landHits(session);
    showOnTable();
    pullFromHost(session, { countsCasualties: true });
    showOnTable();
  }
  after(0, () => reconcileNow(session));
  return true;
}

/** Brings the tokens, the tracker, the map and everyone's cards in step with the battle. */
export function pushToHost(session: Session, origins?: ReadonlyMap<string, Point>): void {
  const before = currentFight();
  if (before) warnOfStrays(session, before);
  // The slot of a unit that seats itself may have come.
  if (before?.setup.selfSeating && isSeating(before.battle)) pullFromHost(session, { countsCasualties: false });
  landHits(session);
  showOnTable(origins);
  const goesOn = followOrders(session);
  const fight = currentFight();
  noteSpots(session, fight);
  showNumbers(fight);
  if (!fight) return;
  if (!goesOn) promptEveryone(session, fight);
  watchTimer(session, fight);
}

export function reconcileNow(session: Session): void {
  pullFromHost(session, { countsCasualties: session.casualtyTimer === undefined });
  pushToHost(session);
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
