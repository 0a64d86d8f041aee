import { canBeOverridden } from "../authority/permission";
import { isWeapon } from "../engine/attacks";
import type { Battle, Unit } from "../engine/battle";
import type { Command } from "../engine/command";
import type { Choice } from "../engine/referee";
import { MAX_TEXT_LENGTH } from "../engine/schemas";
import { check } from "../rules";
import type { Use } from "./adapter";
import { read, readList, readText } from "./read";

/** The command that using an item amounts to, and its verdict. */
export interface Bid extends Choice {
  readonly use: Use;
  /** What it was judged in. */
  readonly battle: Battle;
  /** Whether the command is to be sent once the system has rolled. */
  readonly charged: boolean;
}

/** An item that cannot be classified still takes an action, but has no reach to judge. */
const UNKNOWN_USE: Use = { kind: "self", area: false, timing: "action", cost: 1, part: "", label: "" };

const ENOUGH = { actions: 1, freeMoves: 0, attacked: false, reaction: true, owed: 0 };

/** The battle with turn and budget out of the way, so that the one verdict speaks of reach alone. */
function unhindered(battle: Battle, unit: Unit): Battle {
  const units = battle.units.map((other) => (other === unit ? { ...unit, acting: true, budget: ENOUGH } : other));
  const changes = { units, waiting: null };
  return { ...battle, ...changes };
}

/** The unit that is turning tail, if this one is asked for a parting attack on it (Z10). */
export function partingTarget(battle: Battle, unit: Unit): string | undefined {
  const mover = readText(battle, "waiting.unit");
  return mover && canBeOverridden(battle, { type: "react", unit: unit.id, take: true }) ? mover : undefined;
}

/** Off its turn a unit may use a weapon, as for an opportunity attack, and whatever its system marks for that. */
export const isOffTurnUse = ({ kind, timing }: Use): boolean =>
  isWeapon(kind) || timing === "reaction" || timing === "anytime";

function bidWith(battle: Battle, unit: Unit, item: string, use: Use, targets: readonly string[], paid: boolean): Bid {
  const { kind, range, timing, cost } = use;
  const bid = (judged: Battle, fields: object, charged: boolean): Bid => {
    const command: Command = { type: "attack", unit: unit.id, kind, item, ...fields };
    return { use, charged, command, battle: judged, verdict: check(judged, command) };
  };
  if (!paid && kind !== "self" && timing !== "anytime" && partingTarget(battle, unit)) {
    return bid(battle, { type: "react", take: true }, true);
  }
  // The parting attack was taken with the plain button, and this is its roll.
  if (readList(battle, "waiting.answered").includes(unit.id) && read(battle, "waiting.attacked")) {
    return bid(unhindered(battle, unit), { kind: "self" }, false);
  }
  const aim = { targets, ...(range && { range }), ...(targets.length === 0 && { untargeted: true }) };
  // The rules know reactions only off the unit's turn, but a system may allow one in it.
  if (paid || timing === "anytime" || (timing === "reaction" && unit.acting)) {
    return bid(unhindered(battle, unit), aim, false);
  }
  const price = !unit.acting && isOffTurnUse(use) ? { reaction: true } : timing === "bonus" ? { free: true } : { cost };
  return bid(battle, { ...aim, ...price }, true);
}

/**
 * Of an item's uses the first that is legal, or else the last, which reaches furthest and so best explains the refusal.
 * `paid` marks a further roll of a use that was already charged.
 */
export function bidFor(
  battle: Battle,
  unit: Unit,
  name: string,
  uses: readonly Use[],
  targets: readonly string[],
  paid: boolean = false,
): Bid {
  const bid = (use: Use): Bid => bidWith(battle, unit, name.slice(0, MAX_TEXT_LENGTH), use, targets, paid);
  const bids = uses.map(bid);
  return bids.find(({ verdict }) => verdict.ok) ?? bids.pop() ?? bid(UNKNOWN_USE);
}

/** The uses that are, or are not, at a distance, once a roll has said which. All of them if none fits. */
export function narrowed(uses: readonly Use[], distant: boolean | undefined): readonly Use[] {
  const fitting = uses.filter(({ kind }) => (kind !== "melee") === distant);
  return fitting.length > 0 ? fitting : uses;
}

/** An item's uses, one list for each button. Parts that are alike share one, and the system then asks which is meant. */
export function buttonsOf(uses: readonly Use[]): Use[][] {
  const buttons = new Map<string, Use[]>();
  for (const part of new Set(uses.map((use) => use.part))) {
    const own = uses.filter((use) => use.part === part);
    const merged = own.map((use) => ({ ...use, part: "", label: "" }));
    const likeness = JSON.stringify(merged);
    buttons.set(likeness, buttons.has(likeness) ? merged : own);
  }
  return buttons.size > 0 ? [...buttons.values()] : [[]];
}
