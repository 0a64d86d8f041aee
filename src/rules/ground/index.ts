import * as v from "valibot";
import { idsOf, isActive, isPresent, isSeating } from "../../engine/battle";
import { memoize } from "../../engine/memoize";
import { withIdsSwapped, type RuleSet } from "../../engine/rule-set";
import { idSchema } from "../../engine/schemas";
import { seatingQueue } from "../../engine/turns";
import { groundCommands, offers, type GroundCommand } from "./commands";
import { enlist, headingAt, locate, prepare, recruitsSchema } from "./enlist";
import { distance } from "./grid";
import { groundEvents, groundProblems } from "./messages";
import { settleHiddenPassengers, unsettledIn } from "./presence";
import { carryTo, counterattackOf, resumeMove } from "./routes";
import { battleSchema, groundMove, type GroundBattle } from "./state";
import { attackOf, dcOf, moveOf, turningOf } from "./stats";
import { groundTactics } from "./tactics";
import { BUILT_IN_TYPES, unitTypeSchema } from "./unit-types";
import { resolveCasualties, settleExpiry, startTurn } from "./upkeep";

const answerers = memoize((battle: GroundBattle): readonly string[] => {
  if (isSeating(battle)) {
    // Deployment goes on meanwhile; only round one waits for the GM's approval.
    return seatingQueue(battle).length > 0
      ? []
      : idsOf(battle.units.filter((unit) => isPresent(unit) && !unit.approved));
  }
  const asked = counterattackOf(battle)?.asked;
  if (!asked && unsettledIn(battle).size === 0) return [];
  return idsOf(battle.units.filter((unit) => unit === asked || unit.owes === "retreat"));
});

export const groundRules: RuleSet<GroundBattle, GroundCommand> = {
  battleSchema,
  sideSchema: idSchema,
  commands: new Map(Object.entries(groundCommands)),
  openFields: { join: { units: recruitsSchema } },
  messages: [...groundEvents, ...groundProblems],
  pendingMove: groundMove,
  prepare,
  enlist,
  locate,
  allowance: ["moves", "attacks", "marks"],
  turnFields: ["moves", "attacks", "marks", "boarded", "effects", "request"],
  recoveryFields: ["owes", "type", "hp", "declaredHp"],
  keepsHp: true,
  hasCrowding: true,
  excerpt: {
    entries: { unitTypes: v.optional(v.array(unitTypeSchema)) },
    of(battle, _places, named) {
      const unitTypes = battle.unitTypes.filter(({ id }) => named.includes(id) && !BUILT_IN_TYPES.has(id));
      return unitTypes.length > 0 ? { unitTypes } : undefined;
    },
  },
  startTurn,
  changedRound: settleExpiry,
  answerers,
  offers,
  tactics: groundTactics,
  changedSide: (draft, id) => groundMove.lapse(draft, [id]),

  changedId(draft, swap) {
    const { units, march, expired } = draft.battle;
    const riders = units.filter((unit) => unit.aboard ?? unit.boarded ?? unit.unused.some(({ boarded }) => boarded));
    draft.updateEach(idsOf(riders), ({ aboard, boarded, unused }) => ({
      aboard: swap(aboard),
      boarded: swap(boarded),
      unused: unused.map((turn) => (turn.boarded ? { ...turn, boarded: swap(turn.boarded) } : turn)),
    }));
    groundMove.set(draft, march && withIdsSwapped(march, swap));
    if (expired)
      draft.set({ expired: { ...expired, effects: expired.effects.map(([id, effect]) => [swap(id), effect]) } });
  },

  relocate(draft, id, at) {
    const unit = draft.unit(id);
    groundMove.lapse(draft, [id]);
    if (at) carryTo(draft, id, at, headingAt(draft.battle, unit, at));
    // A unit that the GM brings back must not fall again at once.
    const hp = at && isActive(unit) ? Math.max(1, unit.hp) : unit.hp;
    draft.update(id, { at, hp, aboard: null, owes: at && unit.status === "down" ? unit.owes : null });
  },

  settle(draft) {
    if (!groundMove.of(draft.battle) && unsettledIn(draft.battle).size === 0) return;
    resolveCasualties(draft);
    settleHiddenPassengers(draft);
    resumeMove(draft);
    for (const unit of draft.battle.units) {
      if (unit.request !== null && !unit.acting) draft.update(unit.id, { request: null });
    }
  },

  range: (battle, a, b) => a.at && b.at && distance(battle, a.at, b.at),

  summarizeBattle: ({ objectives }) => ({
    objectives: objectives.map(({ name, goal, progress }) => ({ name, goal, progress: Object.fromEntries(progress) })),
  }),

  summarizeUnit: (battle, unit) => ({
    type: unit.type,
    hp: unit.hp,
    move: moveOf(battle, unit),
    attack: attackOf(battle, unit),
    dc: dcOf(battle, unit),
    aboard: unit.aboard,
    heading: turningOf(battle, unit) && unit.heading,
  }),
};
