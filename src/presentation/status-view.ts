import { readAppeals } from "../authority/appeals";
import type { Ledger } from "../authority/ledger";
import { mayOrdersPlay, nextOrderedAction } from "../authority/npc-orders";
import { withLatecomers } from "../authority/order-run";
import { canSee } from "../authority/permission";
import {
  canBeChosen,
  findUnit,
  idsOf,
  isActive,
  isPresent,
  isSeating,
  sidesOf,
  takesTurns,
  type Battle,
  type Unit,
} from "../engine/battle";
import type { Hit } from "../engine/npc-orders";
import { turnOrderOf } from "../engine/turn-orders";
import { awaitedUnits, isNobodysTurn, skippedFor } from "../engine/turns";
import { rulesOf, type AnyCommand, type Command, type CommandOf } from "../rules";
import { appealPrompt } from "./appeal-view";
import { listNames, nameOf, visibleUnits, type Perspective, type Translate } from "./perspective";
import { menuOf, type Button, type Control, type Prompt } from "./presenter";
import { presenterOf } from "./presenters";
import { sideName } from "./sides";

// Prompts and buttons for the turn orders in which the table chooses who is next.

const MAX_BUTTONS = 8;

const areTurnsFree = (battle: Battle): boolean => turnOrderOf(battle).nextChosenBy === "taker" && !isSeating(battle);

/** The visible units that have yet to act. Empty under a fixed order, which the tracker already shows. */
export function yetToActIn({ battle, viewer }: Perspective): Unit[] {
  const order = turnOrderOf(battle);
  if (order.nextChosenBy === "order" || isSeating(battle)) return [];
  return order.yetToAct(battle).filter((unit) => canSee(viewer, unit));
}

export function yetToActLine(view: Perspective): string | undefined {
  const units = idsOf(yetToActIn(view));
  return units.length > 0 ? view.t("turns.yetToActNames", { units: listNames(view, units) }) : undefined;
}

/** The unit whose turn follows, of those that the viewer may know of. Undefined where the table chooses. */
export function nextInSight({ battle, viewer, isNpc }: Perspective): Unit | undefined {
  const order = turnOrderOf(battle);
  if (order.nextChosenBy !== "order" || isSeating(battle)) return undefined;
  // A fallen NPC's turn is skipped, or holds nothing to do.
  const hasTurn = (unit: Unit): boolean => takesTurns(unit) && (isActive(unit) || !isNpc(unit.id));
  return [...order.yetToAct(battle), ...battle.units].find((unit) => hasTurn(unit) && canSee(viewer, unit));
}

/** What the GM is asked before giving the turn to a unit further down the order. */
export function skipQuestion(view: Perspective, command: AnyCommand): string | undefined {
  const { battle, viewer, t } = view;
  const unit = command.type === "setTurn" && viewer.isGM ? findUnit(battle, command.unit ?? "") : undefined;
  const skipped = unit && isPresent(unit) && !isSeating(battle) ? idsOf(skippedFor(battle, unit)) : [];
  if (!unit || skipped.length === 0) return undefined;
  return t("turns.skipQuestion", { unit: nameOf(view, unit.id), units: listNames(view, skipped) });
}

export function roundControls({ battle, viewer, t }: Perspective): Button[] {
  const command: Command = { type: "nextRound" };
  return viewer.isGM && areTurnsFree(battle) ? [{ label: t("turns.nextRound"), icon: "forward", command }] : [];
}

function turnButtons(view: Perspective, type: "takeTurn" | "setTurn"): Control[] {
  const { viewer, t } = view;
  const own = visibleUnits(view).filter((unit) => canBeChosen(unit) && viewer.owns(unit.id));
  const waiting = new Set(yetToActIn(view));
  const entries = own.map((unit): Button => {
    const name = nameOf(view, unit.id);
    const label = own.length === 1 ? t("turns.takeAs", { unit: name }) : name;
    return { label, primary: own.length === 1 || waiting.has(unit), command: { type, unit: unit.id } };
  });
  return entries.length > MAX_BUTTONS ? [{ label: t("panel.pick"), entries }] : entries;
}

/** While it is nobody's turn: the viewer's ways to get the fight going again. */
export function turnPrompts(view: Perspective): Prompt[] {
  const { battle, viewer, t } = view;
  if (!isNobodysTurn(battle) || rulesOf(battle).answerers?.(battle).length) return [];
  const title = t(viewer.isGM ? "turns.give" : "turns.take");
  if (areTurnsFree(battle)) {
    const controls = [...turnButtons(view, "takeTurn"), ...roundControls(view)];
    return controls.length > 0 ? [{ title, controls, urgent: true }] : [];
  }
  const goOn: Button = { label: t("turns.goOn"), icon: "play", command: { type: "endPhase" } };
  return viewer.isGM ? [{ title, controls: [...turnButtons(view, "setTurn"), goOn], urgent: true }] : [];
}

const LENGTHS = [1, 2, 3, 5, 10, 15, 30, 0];

function timerMenu(t: Translate): Control {
  const name = (minutes: number): string => (minutes > 0 ? t("timer.minutes", { minutes }) : t("timer.off"));
  return menuOf(t("timer.title"), (minutes) => ({ type: "setTimer", minutes }), LENGTHS, undefined, name);
}

export function timeLeft(t: Translate, endsAt: number, now: number): string {
  const seconds = Math.ceil((endsAt - now) / 1000);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return seconds > 0 ? t("timer.left", { time }) : t("timer.up");
}

/** The next ordered attack, if the GM must roll it in the game system. */
export function orderedAttack(view: Perspective): CommandOf<"attack"> | undefined {
  const deed = nextOrderedAction(view.battle, view);
  return deed?.by === "roll" && deed.command.type === "attack" ? deed.command : undefined;
}

export const waitingHits = ({ hits = [] }: Battle): Hit[] => hits.filter(({ waits }) => waits);

export const wordHit = (view: Perspective, { unit, target, item }: Hit): string =>
  view.t("orders.hit", { unit: nameOf(view, unit), target: nameOf(view, target), item });

function ordersPrompt(view: Perspective, ledger: Ledger): Prompt | undefined {
  const { battle, viewer, t } = view;
  const ordered = withLatecomers(battle, view).orders?.groups.flatMap(({ units }) => units) ?? [];
  const ids = ordered.filter((id) => viewer.owns(id));
  if (ids.length === 0) return undefined;
  if (!viewer.isGM) return { title: t("orders.yours", { units: listNames(view, ids) }) };

  const cancel: Button = { label: t("orders.cancel"), icon: "xmark", command: { type: "cancelOrders" } };
  const deed = nextOrderedAction(battle, view);
  const failed = battle.orders?.fault;
  const fault = failed && failed.unit === deed?.command.unit && { text: t("orders.rollFailed", failed) };
  if (deed?.by === "roll" && deed.command.type === "attack") {
    const { unit, targets = [], kind, item = t(`deed.${kind}`) } = deed.command;
    return {
      title: t("orders.attackDue", { unit: nameOf(view, unit), targets: listNames(view, targets), kind: item }),
      ...fault,
      urgent: true,
      controls: [{ label: t("orders.roll"), icon: "dice-d20", primary: true, command: deed.command }, cancel],
    };
  }
  const isHeld = !!deed && deed.by !== "roll" && !mayOrdersPlay(ledger, view);
  const goOn: Button = { label: t("orders.goOn"), icon: "play", primary: true, command: { type: "followOrders" } };
  const standing = ids.filter((id) => findUnit(battle, id)?.status === "active");
  if (standing.length === 0) return undefined;
  return {
    title: t("orders.underOrders", { count: standing.length }),
    text: listNames(view, standing),
    ...fault,
    urgent: isHeld,
    controls: isHeld ? [goOn, cancel] : [cancel],
  };
}

function orderPrompts(view: Perspective, ledger: Ledger): Prompt[] {
  const count = view.viewer.isGM ? waitingHits(view.battle).length : 0;
  const hits: Prompt[] =
    count > 0 ? [{ title: view.t("orders.hitsWait", { count }), topic: "hits", urgent: true }] : [];
  return hits.concat(ordersPrompt(view, ledger) ?? []);
}

export interface QueueRow {
  readonly unit: Unit;
  readonly place: string | undefined;
  readonly choosing: boolean;
  readonly controls: readonly Control[];
}

/** The awaited units that the viewer may know of. */
export function awaitedIn({ battle, viewer }: Perspective): Unit[] {
  const units = awaitedUnits(battle, rulesOf(battle)).flatMap((id) => findUnit(battle, id) ?? []);
  return units.filter((unit) => canSee(viewer, unit));
}

export function phaseName({ battle, t }: Perspective): string {
  return isSeating(battle) ? t("status.seating") : t("status.round", { round: battle.round });
}

/** Whom the table is waiting for. */
export function statusLine(view: Perspective): string {
  const { battle, t } = view;
  const awaited = awaitedIn(view);
  const [first] = awaited;
  if (!first && isNobodysTurn(battle)) return t("status.nobodysTurn");
  if (!first) return t(view.viewer.isGM ? "status.nobody" : "status.waitingForGm");
  const unit = listNames(view, idsOf(awaited));
  if (rulesOf(battle).answerers?.(battle).length) return t("status.answering", { unit });
  if (isSeating(battle)) return t("status.choosing", { unit });
  return turnOrderOf(battle).sharesTurns
    ? t("status.phase", { side: sideName(t, first.side) })
    : t("status.turn", { unit });
}

/** The unit whose buttons the viewer gets: the one picked, else one that is awaited, else any of their own. */
export function selectedUnit(view: Perspective, pickedId: string | null): Unit | undefined {
  const seen = visibleUnits(view);
  const fighters = seen.filter(takesTurns);
  const picked = seen.filter(({ id }) => id === pickedId);
  const inOrder = [...picked, ...awaitedIn(view), ...fighters.filter(isActive), ...fighters];
  return inOrder.find(({ id }) => view.viewer.owns(id));
}

/** The seating queue, in choosing order. Rows never move, or another unit's button would land under the pointer. */
export function seatingRows(view: Perspective): QueueRow[] {
  const presenter = presenterOf(view.battle);
  const awaited = new Set(awaitedIn(view));
  return visibleUnits(view)
    .filter(takesTurns)
    .reverse()
    .map((unit) => ({
      unit,
      place: unit.at === null ? undefined : presenter.placeName(view, unit.at),
      choosing: awaited.has(unit),
      controls: view.viewer.isGM ? (presenter.queueControls?.(view, unit) ?? []) : [],
    }));
}

export const isSidePhase = (battle: Battle): boolean => turnOrderOf(battle).sharesTurns && !isSeating(battle);

/** Tells the GM of the sides that have nobody left standing or in reach, once the fight has begun. */
export function beatenNotice({ battle, viewer, t }: Perspective): string | undefined {
  if (!viewer.isGM || isSeating(battle)) return undefined;
  const standing = battle.units.filter(isActive);
  const fighting = standing.filter((unit) => !rulesOf(battle).hasEscaped?.(unit));
  const lacking = (units: readonly Unit[]): string[] =>
    sidesOf(battle).filter((side) => !units.some((unit) => unit.side === side));
  const beaten = lacking(standing);
  const escaped = lacking(fighting).filter((side) => !beaten.includes(side));
  const names = (sides: readonly string[]): string => sides.map((side) => sideName(t, side)).join(", ");
  const notices = [
    beaten.length > 0 && t("panel.beaten", { side: names(beaten) }),
    escaped.length > 0 && t("panel.escaped", { side: names(escaped) }),
  ];
  return notices.filter(Boolean).join(" ") || undefined;
}

function unseenSidePrompts({ battle, t }: Perspective): Prompt[] {
  return sidesOf(battle).flatMap((side) => {
    const standing = battle.units.filter((unit) => unit.side === side && isActive(unit));
    if (standing.length === 0 || !standing.every((unit) => unit.hidden)) return [];
    const command: Command = { type: "setHidden", units: idsOf(standing), hidden: false };
    const controls = [{ label: t("prompt.reveal"), icon: "eye", command }];
    return [{ title: t("prompt.onlyHidden", { side: sideName(t, side) }), controls }];
  });
}

export function promptsFor(view: Perspective, ledger: Ledger): Prompt[] {
  const { viewer, battle } = view;
  const appeals = readAppeals(ledger).filter(({ by }) => viewer.isGM || by === viewer.id);
  return [
    ...appeals.map((appeal) => appealPrompt(view, appeal)),
    ...presenterOf(battle).prompts(view),
    ...orderPrompts(view, ledger),
    ...(viewer.isGM ? unseenSidePrompts(view) : []),
    ...turnPrompts(view),
  ];
}

/** What the GM can do to the fight as a whole. */
export function fightControls(view: Perspective): Control[] {
  const { battle, t } = view;
  const withdrawals = sidesOf(battle)
    .filter((side) => battle.units.some((unit) => unit.side === side && isPresent(unit)))
    .map((side): Control => ({
      label: t("correct.withdraw", { side: sideName(t, side) }),
      icon: "flag",
      command: { type: "withdraw", side },
    }));
  return [...roundControls(view), timerMenu(t), ...withdrawals];
}
