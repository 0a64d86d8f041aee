import { findUnit, type Unit } from "../engine/battle";
import type { Command } from "../engine/command";
import { memoize } from "../engine/memoize";
import type { Problem } from "../engine/result";
import { actionsFor, type Action } from "../presentation/action-menu";
import { hotspotsOf, marksOf, markTrail, type Hotspot, type TokenBoxes } from "../presentation/board-view";
import type { Perspective } from "../presentation/perspective";
import type { Stage } from "../presentation/presenter";
import type { Point, Shape } from "../presentation/shapes";
import { unitInHand } from "../presentation/status-view";
import { extensionsFor } from "./extensions";
import { perspectiveOf, type Fight } from "./fights";
import { submit, type Answer } from "./net/submit";
import { refresh } from "./refresh";
import { stageOf } from "./scenes";
import { tokenBoxes } from "./sync/tokens";

export interface ShownRefusal {
  readonly problem: Problem;
  readonly command?: Command | undefined;
  /** Replaces plain sending when the GM overrides it from this tab. */
  readonly override?: () => unknown;
}

/** What this tab's user is attending to. None of it is stored, and the rules depend on none of it. */
interface Hand {
  /** The unit that they picked, if not simply the awaited one. */
  readonly picked: string | null;
  /** The key of the action button whose targets or places are listed. */
  readonly opened: string | null;
  readonly refusal: ShownRefusal | null;
  /** The move that arrow keys are plotting, from the token's centre on. */
  readonly trail: { readonly points: readonly Point[]; readonly command: Command } | null;
}

export const EMPTY_HAND: Hand = { picked: null, opened: null, refusal: null, trail: null };
export let hand: Hand = EMPTY_HAND;

export function changeHand(changes: Partial<Hand>): void {
  hand = { ...hand, ...changes };
  refresh();
}

export interface Holding {
  readonly view: Perspective;
  readonly unit: Unit | undefined;
  readonly actions: readonly Action[];
  readonly opened: Action | undefined;
}

const actionsByUnit = memoize((_battle: object) => new Map<string, Action[]>());

/** The panel, the board window and the overlay all show this, so the verdicts are worked out once for the three. */
export function holdingOf(fight: Fight): Holding {
  const view = perspectiveOf(fight);
  const unit = unitInHand(view, hand.picked);
  const known = actionsByUnit(fight.battle);
  const key = `${fight.setup.enforcement} ${unit?.id} ${view.viewer.cannotMove?.(unit?.id ?? "")?.code}`;
  const actions = known.get(key) ?? (unit ? actionsFor(view, unit, fight.setup.enforcement) : []);
  known.set(key, actions);
  const more = extensionsFor(fight.battle.rules).flatMap((each) => each.openedAction?.({ fight, view, unit }) ?? []);
  return { view, unit, actions, opened: [...actions, ...more].find((action) => action.key === hand.opened) };
}

export interface Picture {
  readonly stage: Stage;
  readonly tokens: TokenBoxes;
  readonly marks: readonly Shape[];
  /** Those of the opened button, which a click on the board chooses. */
  readonly clickable: readonly Hotspot[];
}

export function pictureOf(fight: Fight, { view, unit, actions, opened }: Holding): Picture {
  const stage = stageOf(fight);
  const tokens = tokenBoxes(fight, view);
  const lit = opened ? [opened] : actions.filter((action) => action.lit && (unit?.acting || action.key === "seat"));
  const hotspots = unit ? hotspotsOf(view, stage, unit, lit, tokens) : [];
  const picked = tokens.has(hand.picked ?? "") ? findUnit(fight.battle, hand.picked ?? "") : undefined;
  return {
    stage,
    tokens,
    marks: [...marksOf(view, stage, tokens, hotspots, picked ?? unit), ...markTrail(hand.trail?.points ?? [], stage)],
    clickable: opened ? hotspots : [],
  };
}

const inFlight = new Set<string>();

/** Sends what the user clicked or dragged, and shows them any refusal. A double click sends it once. */
export async function send(fight: Fight, command: Command): Promise<Answer | undefined> {
  const key = JSON.stringify(command);
  if (inFlight.has(key)) return undefined;
  inFlight.add(key);
  try {
    for (const extension of extensionsFor(fight.battle.rules)) {
      if (extension.confirm && !(await extension.confirm(fight, command))) return undefined;
    }
    const answer = await submit(fight.combat, command);
    changeHand(answer.ok ? { opened: null, refusal: null } : { refusal: { problem: answer.error, command } });
    return answer;
  } finally {
    inFlight.delete(key);
  }
}
