import type { Participant } from "../authority/permission";
import { CASUALTY_TIME } from "../authority/reconcile";
import { textAt } from "../authority/records";
import { findUnit, isPresent } from "../engine/battle";
import type { Problem } from "../engine/result";
import { dragCommand } from "../presentation/board-view";
import { sceneChanges } from "../presentation/gridless/following";
import { distanceBetween, type Point } from "../presentation/shapes";
import { wordBareProblem, wordProblem } from "../presentation/wording";
import type { Command } from "../rules";
import { commandButton, menuButton, opening } from "./cards/controls";
import { refusalSlip } from "./cards/notices";
import { isForUs, link, readLink } from "./chat/links";
import { whisper } from "./chat/whisper";
import { button, warning, type Content } from "./chat/widgets";
import { currentFight, fightOn, fightOnPage, type Fight } from "./fight";
import { groundVerbs } from "./ground/verbs";
import { after, guarded, unlessEcho, type Handler } from "./guarded";
import { greetOnce } from "./opening";
import { boardFrameOf, forgetDeletedPages, writePageRecords } from "./pages";
import { fightViewOf, GM, ownersOnline, participantOf } from "./people";
import { PLUGINS } from "./plugins";
import { pullFromHost, pushToHost, reconcileNow, submit } from "./referee";
import { newSession, type Session } from "./session";
import { unpaidRoll } from "./sheets/attacks";
import { openStore, write } from "./store";
import { placeCommand } from "./sync/announcements";
import { drawBoard } from "./sync/drawing";
import { lastSeen, watchLinkedBars } from "./sync/host-view";
import { amountIn, boxOf, isMarked, spotOf, tokenBoxes, WING } from "./sync/tokens";
import { t } from "./text";
import { arrangementBy, causeIn } from "./tracker/change";
import { readRows } from "./tracker/lineup";
import { playVerbs, runningVerbs } from "./verbs/play";
import { screenVerbs } from "./verbs/screen";
import { isProblem, type Click, type Reply, type Verb } from "./verbs/verb";

/** A drag's path. `lastmove` lists its start and waypoints, but is left from an earlier move if it starts elsewhere. */
function pathOf(token: Roll20.Graphic, origin: Point): Point[] {
  const numbers = String(token.get("lastmove")).split(",").map(Number);
  const points: Point[] = [];
  for (let index = 0; index < numbers.length; index += 2)
    points.push({ x: numbers[index] ?? NaN, y: numbers[index + 1] ?? NaN });
  const [start, ...waypoints] = points;
  const isFresh = start && distanceBetween(start, origin) < 1 && waypoints.every(({ x, y }) => Number.isFinite(x + y));
  return [...(isFresh ? waypoints : []), spotOf(token)];
}

/**
 * Treats a drag as a command, and returns whether the token may stay where it was dropped. Roll20 does not say who
 * dragged, so it counts as a player's move while one of the unit's players is online.
 */
function judgeDrag(session: Session, fight: Fight, token: Roll20.Graphic, origin: Point): boolean {
  const unit = findUnit(fight.battle, token.id);
  if (!unit) return true;
  const owners = ownersOnline(fight, unit.id);
  const fightView = fightViewOf(fight, owners[0] ?? GM);
  const { view } = fightView;
  const place = placeCommand(fightView, unit, token, origin);

  const explain = (problem: Problem, command?: Command): void => {
    for (const player of owners) whisper(player, refusalSlip(fightViewOf(fight, player), problem, command));
    const placeButton = place && commandButton(fight, { label: t("roll20.placeThere"), command: place });
    whisper(GM, refusalSlip(fightViewOf(fight, GM), problem, command, placeButton));
  };
  const send = (sender: Participant, command: Command): void => {
    const problem = submit(session, fight, sender, command);
    if (problem) explain(problem, command);
  };

  // The GM has clicked "Place by dragging" for this unit.
  if (place && textAt(fight.ledger.records, "placing") === JSON.stringify(unit.id)) {
    write("battle", { placing: "" });
    send(GM, place);
    return false;
  }
  if (!isPresent(unit)) return true;

  const boxes = new Map([...tokenBoxes(fight, view), [unit.id, boxOf(token, origin)]]);
  const request = dragCommand(view, boardFrameOf(fight), unit, pathOf(token, origin), boxes);
  if (!request.ok) explain(request.error);
  else if (request.command) send(view.viewer, request.command);
  return false;
}

/** Long enough for another script to answer a change to the tracker with one of its own. */
const SCRIPT_TIME = 500;
/** A browser that has only just connected misses whispers. */
const LOADING_TIME = 10_000;
/** The properties of a token that matter to the battle, beside its place, size and health. */
const WATCHED = ["name", "showname", "showplayers_name", "layer", "controlledby", "represents"] as const;

type TokenProperties = Roll20.Properties["graphic"];

function reconcileSoon(session: Session): void {
  const onTime = (): void => {
    session.casualtyTimer = undefined;
    reconcileNow(session);
    session.trackerCause = undefined;
  };
  clearTimeout(session.casualtyTimer);
  session.casualtyTimer = after(CASUALTY_TIME, onTime);
}

function onTrackerChange(session: Session, _campaign: unknown, before: Roll20.Properties["campaign"]): void {
  if (!currentFight()) {
    session.arrangement = arrangementBy(readRows(before.turnorder), readRows()) ?? session.arrangement;
    return;
  }
  session.trackerCause = "hand";
  guarded(reconcileNow)(session);
  session.trackerCause = undefined;
  clearTimeout(session.trackerTimer);
  session.trackerTimer = after(SCRIPT_TIME, () => reconcileNow(session));
}

/** Gives the page the terrain that the battle has set, or the layout that its Undo or Redo has gone to. */
function followBattle(): void {
  const fight = currentFight();
  const changes = fight && sceneChanges(t, fightOnPage(fight));
  if (changes) writePageRecords(fight, changes);
}

/** Charges an attack that was rolled on a sheet. It is too late to refuse it, so its card notes any rule that it broke. */
function onRoll(session: Session, message: Roll20.Message): void {
  const player = (message.rolltemplate || message.type === "advancedroll") && getObj("player", message.playerid);
  const opened = player && currentFight();
  if (!opened) return;
  const sender = participantOf(player, opened);
  const roll = unpaidRoll(session, opened, sender, message);
  if (!roll) return;
  // Damage that was typed before this roll is not its result.
  pullFromHost(session, { countsCasualties: true });
  const fight = currentFight() ?? opened;
  const { command, verdict, charged } = roll;
  // The sheet's card tells of the attack, but not that it took a reaction.
  const made = { isRolled: true, roll: { hasCard: !("reaction" in command) } };
  const problem = charged ? submit(session, fight, sender, command, made) : !verdict.ok && verdict.error;
  if (problem) whisper(sender, refusalSlip(fightViewOf(fight, sender), problem));
  reconcileNow(session);
}

const VERBS = { ...runningVerbs, ...playVerbs, ...groundVerbs, ...screenVerbs };

declare module "./chat/links" {
  interface Vocabulary {
    values: { [Name in keyof typeof VERBS]: NonNullable<(typeof VERBS)[Name]["values"]> };
  }
}

const VERBS_BY_NAME = new Map<string, Verb>(Object.entries(VERBS));
const UNREADABLE: readonly Problem["code"][] = ["storedDamaged", "storedNewer", "pageGone"];
/** The button is out of date or unknown, so the sender gets the menu with the current ones. */
const STALE: readonly Problem["code"][] = [
  "notUnderstood",
  "earlierFight",
  "earlierTurn",
  "promptGone",
  "controlGone",
  "buttonExpired",
];

function explain(click: Click, problem: Problem): Content {
  const { sender } = click;
  const fight = currentFight();
  const text = fight ? wordProblem(fightViewOf(fight, sender).view, problem) : wordBareProblem(t, problem);
  if (STALE.includes(problem.code)) {
    const menu = replyTo(click, "!bz");
    return [warning(text), isProblem(menu) ? explain(click, menu) : menu];
  }
  const canDiscard = sender.isGM && UNREADABLE.includes(problem.code);
  return warning(text, canDiscard ? button(opening(t("panel.afresh")), link("afresh")) : menuButton());
}

function replyTo(click: Click, content: string): Reply {
  const battle = currentFight()?.battle;
  const selectedUnits = click.selected.filter((id) => battle && findUnit(battle, id));
  const request = readLink(content, selectedUnits);
  if (!request.ok) return request.error;
  const store = openStore();
  if (!store.ok && request.verb !== "afresh" && request.verb !== "help") return store.error;
  const run = VERBS_BY_NAME.get(request.verb);
  return run ? run(click, request.values) : { code: "notUnderstood" };
}

/** Carries out a `!bz` message, and whispers the answer. */
function dispatch(session: Session, player: Roll20.Player, { content, selected = [] }: Roll20.Message): void {
  const click = { sender: participantOf(player, currentFight()), selected: selected.map(({ _id }) => _id), session };
  const reply = replyTo(click, content);
  whisper(click.sender, isProblem(reply) ? explain(click, reply) : reply);
}

function onChat(session: Session, message: Roll20.Message): void {
  if (message.type !== "api") return onRoll(session, message);
  if (!isForUs(message.content)) {
    // Another script's command may change tokens or the tracker, and scripts' changes fire no event.
    session.trackerCause = causeIn(message.content) ?? session.trackerCause;
    return reconcileSoon(session);
  }
  // A message from a script has no player.
  const player = getObj("player", message.playerid);
  if (!player) return;
  // Guarded separately, so that the GM can still end a battle whose reconciling throws.
  guarded(pullFromHost)(session, { countsCasualties: true });
  dispatch(session, player, message);
  followBattle();
  // The command may have given the turn to a unit that is skipped, or started a round in a new order.
  guarded(pullFromHost)(session, { countsCasualties: true });
  pushToHost(session);
}

function hasHealthChanged(fight: Fight, token: Roll20.Graphic, before: TokenProperties): boolean {
  const hpBefore = parseFloat(String(before[`bar${fight.bar}_value`]));
  // An empty bar is NaN, which only `Object.is` finds equal to itself.
  const isSameHp = Object.is(amountIn(token, fight.bar), hpBefore);
  return !isSameHp || isMarked(token) !== lastSeen(fight, token.id)?.defeated;
}

const hasWingChanged = (fight: Fight, token: Roll20.Graphic): boolean =>
  fight.setup.followsElevation && isMarked(token, WING) !== !!lastSeen(fight, token.id)?.raised;

function onDrag(session: Session, token: Roll20.Graphic, origin: Point): void {
  pullFromHost(session, { countsCasualties: true });
  const fight = fightOn(token.get("_pageid"));
  const mayStay = !fight || judgeDrag(session, fight, token, origin);
  pushToHost(session, mayStay ? undefined : new Map([[token.id, origin]]));
}

function onTokenChange(session: Session, token: Roll20.Graphic, before: TokenProperties): void {
  const fight = fightOn(token.get("_pageid"));
  if (!fight || !findUnit(fight.battle, token.id)) return;
  if (hasHealthChanged(fight, token, before) || before.statusmarkers !== token.get("statusmarkers"))
    reconcileSoon(session);

  const origin = { x: Number(before.left), y: Number(before.top) };
  const isMoved = distanceBetween(origin, spotOf(token)) >= 1;
  const isResized =
    Number(before.width) !== Number(token.get("width")) || Number(before.height) !== Number(token.get("height"));
  if (isMoved) session.spots.delete(token.id);
  // Resizing a token moves its centre too, and is no drag.
  if (isMoved && !isResized) onDrag(session, token, origin);
  else if (isResized || hasWingChanged(fight, token) || WATCHED.some((name) => before[name] !== token.get(name)))
    reconcileNow(session);
}

function onPageChange(session: Session, { id }: Roll20.Page): void {
  drawBoard(id);
  if (fightOn(id)) reconcileNow(session);
}

/** Resends the cards of a player who reloads, since they are not archived. The GM gets those of a player who leaves. */
function onPresence(session: Session, player: Roll20.Player): void {
  const greet = (): void => {
    session.prompted.delete(playerIsGM(player.id) ? GM.id : player.id);
    reconcileNow(session);
  };
  if (player.get("_online")) after(LOADING_TIME, greet);
  else reconcileNow(session);
}

function listen(): void {
  const session = newSession();
  const handler = <Given extends unknown[]>(run: (session: Session, ...given: Given) => void): Handler<Given> =>
    guarded((...given: Given) => run(session, ...given));
  on("chat:message", handler(onChat));
  on("change:graphic", unlessEcho(handler(onTokenChange)));
  on("destroy:graphic", handler(reconcileSoon));
  on("change:campaign:turnorder", unlessEcho(handler(onTrackerChange)));
  on("change:page", unlessEcho(handler(onPageChange)));
  on("change:player:_online", handler(onPresence));
  greetOnce();
  watchLinkedBars(() => reconcileSoon(session));
  forgetDeletedPages();
  for (const plugin of Object.values(PLUGINS)) plugin.forgetDeleted?.();
  reconcileNow(session);
}

on("ready", guarded(listen));
