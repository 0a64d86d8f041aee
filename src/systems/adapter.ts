import * as v from "valibot";
import { ATTACK_KINDS, SPELL_RANGES } from "../engine/attacks";
import { TURN_ORDERS } from "../engine/battle";
import { allowanceSchema, MAX_BUDGET } from "../engine/budget";
import { flagSchema, idSchema, wholeNumber } from "../engine/schemas";

export const GROUPS = ["weapons", "spells", "features", "unprepared"] as const;

/** `anytime` is outside turns and budgets, as a legendary action is: only its reach is judged. */
export const TIMINGS = ["action", "bonus", "reaction", "anytime"] as const;

const waySchema = v.object({
  kind: v.picklist(ATTACK_KINDS),
  area: flagSchema,
  range: v.optional(v.picklist(SPELL_RANGES)),
});

export const useSchema = v.object({
  ...waySchema.entries,
  timing: v.optional(v.picklist(TIMINGS), "action"),
  cost: v.optional(wholeNumber(1, MAX_BUDGET), 1),
  /** Whether the item's data gives no range, so that only its timing and cost are known. */
  unknownReach: v.optional(v.boolean()),
  /** Whether it restores HP, so that hurt friends are offered first. */
  heals: v.optional(v.boolean()),
  /** How many units an area of its size is likely to catch. */
  catches: v.optional(wholeNumber(1)),
  /** Whether it gives its user another Move. */
  dashes: v.optional(v.boolean()),
  /** The system's id and name for this part of the item: a dnd5e activity, a pf2e spell variant. */
  part: v.optional(v.string(), ""),
  label: v.optional(v.string(), ""),
});

export const profileSchema = v.object({
  group: v.optional(v.picklist(GROUPS), "features"),
  /** A spell's level, 0 for a cantrip. */
  level: v.optional(wholeNumber(0)),
  /** Empty when the item is used in a fight but its data gives no range. */
  uses: v.array(useSchema),
});

const budgetSuggestionSchema = v.partial(
  v.object({
    actions: wholeNumber(1, MAX_BUDGET),
    freeMoves: allowanceSchema,
    repeatAttacks: v.boolean(),
    extras: v.boolean(),
    reactionCostsAction: v.boolean(),
  }),
);

export const MAX_ATTACKS = 20;

/** `count` attacks, each with any of `items`, which are ids. Without them, any of the unit's weapons will do. */
export const attackGroupSchema = v.object({
  count: wholeNumber(1, MAX_ATTACKS),
  items: v.optional(v.array(v.string())),
});

/** The attacks of one turn: a list of alternatives, each a list of groups. */
export const routineSchema = v.array(v.array(attackGroupSchema));

export const strikeSchema = v.object({
  outcome: v.picklist(["hit", "critical", "miss"]),
  /** Such as "17 + 4 = 21, 7 slashing". Players read it, so it must not give away the target's defence. */
  working: v.optional(v.string(), ""),
  /** The damage as rolled, before resistances. */
  amount: v.optional(v.number()),
  /** Plain JSON for `applyDamage`. Left out, there is nothing to apply. */
  damage: v.optional(v.unknown()),
});

export const conditionSchema = v.object({
  id: v.string(),
  /** Text or a language key. By default, the name and icon are those of Foundry's status with this id. */
  name: v.optional(v.string()),
  icon: v.optional(v.string()),
  incapacitates: flagSchema,
  immobilizes: flagSchema,
  /** The actions that it adds to each turn, or takes if negative. */
  actions: v.optional(v.pipe(v.number(), v.safeInteger())),
  /** Whether players must not learn what it is. It still stops the unit. */
  secret: flagSchema,
});

/** How an item reaches its targets. */
export type Way = v.InferOutput<typeof waySchema>;
export type Use = v.InferOutput<typeof useSchema>;
export type ItemProfile = v.InferOutput<typeof profileSchema>;
export type UseInput = v.InferInput<typeof useSchema>;
export type ProfileInput = v.InferInput<typeof profileSchema>;
export type BudgetSuggestion = v.InferOutput<typeof budgetSuggestionSchema>;
export type AttackGroup = v.InferOutput<typeof attackGroupSchema>;
export type Routine = v.InferOutput<typeof routineSchema>;
export type ActorCondition = v.InferInput<typeof conditionSchema>;
export type Strike = v.InferOutput<typeof strikeSchema>;

/** By their tokens' ids: the targets of a roll, and those of them that are in cover. */
export interface RollAim {
  readonly targets: readonly string[];
  readonly cover: readonly string[];
}

/** A possible target's actor, and the board's modifiers to the roll. */
export interface Odds {
  readonly target: unknown;
  readonly cover: boolean;
  readonly extreme: boolean;
}

/** One attack of an ordered unit. `attacker` and `target` are tokens' ids. */
export interface StrikeAim {
  readonly attacker: string;
  readonly target: string;
  readonly targetActor: unknown;
  readonly cover: boolean;
  readonly extreme: boolean;
  /** Whether the attacker or the target is hidden, so that players must be shown nothing. */
  readonly hidden: boolean;
  /** How many attacks the unit has already made in this turn. */
  readonly nth: number;
}

const hpSourceSchema = v.object({
  hpPath: v.string(),
  /** Whether the value is the harm taken, so that 0 is unhurt and the maximum is down. */
  hpCountsUp: v.optional(v.boolean()),
  /** Where the maximum is, if not beside the value. */
  hpMaxPath: v.optional(v.string()),
  /** For a system that stores the damage and derives the value: the path of the stored damage. */
  hpLostPath: v.optional(v.string()),
});

/** Where an actor's HP is kept, and which way it counts. */
export type HpSource = v.InferOutput<typeof hpSourceSchema>;

/** Only its being a function can be checked here. What it returns is checked at each call. */
const method = <Method>(): v.OptionalSchema<v.GenericSchema<Method>, undefined> =>
  v.optional(v.custom<Method>((value) => typeof value === "function"));

export const adapterSchema = v.object({
  id: idSchema,
  /** The system's major versions that the adapter was checked against. If omitted, it accepts any. */
  versions: v.optional(v.array(wholeNumber(0))),
  ...v.partial(hpSourceSchema).entries,
  /** The default turn order for scenes. */
  turnOrder: v.optional(v.picklist(TURN_ORDERS)),
  budget: v.optional(budgetSuggestionSchema),
  /** Takes an item's source data. Returns undefined for an item that is not used in fights. */
  describeItem: method<(item: unknown) => ProfileInput | undefined>(),
  isDown: method<(actor: unknown) => boolean>(),
  isSurprised: method<(actor: unknown) => boolean>(),
  isFast: method<(actor: unknown) => boolean>(),
  flies: method<(actor: unknown) => boolean>(),
  /** All of the actor's conditions, in place of its Foundry statuses. */
  conditionsOf: method<(actor: unknown) => readonly ActorCondition[] | undefined>(),
  /** Runs the system's own roll for a live item, and resolves to false if it was cancelled. */
  roll: method<(item: unknown, use: Use, aim: RollAim) => unknown>(),
  /** The chance to hit, from 0 to 1. It is shown to whoever plays the attacker. */
  chanceToHit: method<(item: unknown, use: Use, odds: Odds) => number | undefined>(),
  /** What the chat message of a roll says, in a sentence for the panel. */
  resultOf: method<(message: unknown) => string | undefined>(),
  /** Rolls one attack and, on a hit, its damage, with no dialog. It applies nothing. */
  strike: method<(item: unknown, use: Use, aim: StrikeAim) => Promise<Strike>>(),
  /** Applies a strike's `damage`, perhaps after a reload, and resolves once the actor is updated. */
  applyDamage: method<(targetActor: unknown, damage: unknown) => Promise<void>>(),
  /** The attacks that the actor makes in a turn, if its data says. */
  attackRoutine: method<(actor: unknown) => Routine | undefined>(),
  /** Whether damage to players' characters lands without waiting for the GM, as where nobody can react to a hit. */
  damageLandsAtOnce: v.optional(v.boolean()),
});

/** What Battle Zones needs to know of a game system. Omitted members get the generic behaviour. */
export type SystemAdapter = v.InferOutput<typeof adapterSchema>;

/** Lets the game system roll an ordered unit's attacks. Both methods run in a GM's tab. */
export type Striker = Pick<SystemAdapter, "strike" | "applyDamage">;

/** What the self-check needs to try a strike. */
export interface Armoury {
  striker(): Striker;
  meleeWeaponOf(actor: unknown): { item: unknown; use: Use } | undefined;
}

/** What only the adapters that ship with the module have. */
export interface BuiltInAdapter extends SystemAdapter {
  /** Whether it stays in use with a major version above its `versions`, until something fails. */
  readonly triesNewerVersions?: boolean;
  /** Whether a turn has just one use of timing `bonus`. Otherwise those are not counted. */
  readonly hasBonusAction?: boolean;
  /** Whether a live item that is no attack shares its action with the actor's attacks. */
  joinsAttacks?(item: unknown): boolean;
  /** Whether the actor has paid for attacks outside its turn in the system's own way, so that they take no reaction. */
  actsOffTurn?(actor: unknown): boolean;
  /** Where this actor's HP is, if not all types of actor keep it at `hpPath`. */
  hpSourceOf?(actor: unknown): HpSource | undefined;
  /** A live item's data for `describeItem`, if effects or attachments make it differ from the stored source. */
  currentData?(item: unknown): unknown;
}
