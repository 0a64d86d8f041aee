import * as v from "valibot";
import { findUnits, idsOf, isActive, isPresent, isSeating, type Draft } from "../../../engine/battle";
import { ANSWER, battleCommand, GM_ONLY, unitCommand, type CommandRules } from "../../../engine/command";
import { invalid, refuse, type Problem, type Refusal } from "../../../engine/result";
import { idSchema, listOf, textSchema, wholeNumber, type Fields } from "../../../engine/schemas";
import { checksum } from "../../../engine/text";
import { unitsField } from "../../../engine/vocabulary";
import { combatMasterySchema, masteriesSchema } from "../enlist";
import {
  consequenceSchema,
  countsAsSchema,
  entriesOf,
  MAX_MASTERIES,
  MAX_RANKS,
  type GroundBattle,
  type GroundUnit,
} from "../state";
import { fullHp, masteryKey, ranksIn, typeOf, typesOf } from "../stats";
import { BUILT_IN_TYPES, defineType, definitionSchema, MAX_HP } from "../unit-types";

// A player may declare again while the GM has a form or card open. So the GM's command carries a stamp of each
// declaration that it showed.

const seenSchema = v.optional(listOf(idSchema));

/** A hash, since thirty of them must fit in one chat button. */
function stampOf({ id, type, masteries, declaredHp, countsAs, loneRider, combatMastery }: GroundUnit): string {
  return checksum([id, type, masteries, declaredHp, countsAs, loneRider, ...(combatMastery ? [combatMastery] : [])]);
}

/** The `seen` field for a GM who is being shown these units. */
export const stampsOf = (units: readonly GroundUnit[]): string[] =>
  units.filter(({ approved }) => !approved).map(stampOf);

/** A command without `seen` is about the declaration as it stands. */
export const hasSeen = (seen: readonly string[] | undefined, unit: GroundUnit): boolean =>
  seen?.includes(stampOf(unit)) ?? true;

// What is settled before round one.

/** A field that is left out stays as it is. An `hp` of null means the type's own. */
const declarationEntries = {
  unitType: v.optional(idSchema),
  masteries: v.optional(masteriesSchema),
  /** Changes only the masteries that it names, where `masteries` replaces them all. */
  ranks: v.optional(entriesOf(v.number())),
  /** The one of its masteries that counts as Combat. Null is Combat itself. */
  combatMastery: v.nullish(combatMasterySchema),
  hp: v.nullish(v.number()),
  /** Without this or `hp`, a new type brings its own HP. */
  keepHp: v.optional(v.boolean()),
  countsAs: v.optional(countsAsSchema),
  loneRider: v.optional(v.boolean()),
};

type Declaration = Fields<typeof declarationEntries>;

const lockObjection = (battle: GroundBattle): Problem | undefined =>
  isSeating(battle) ? undefined : { code: "declarationsLocked" };

/** People type these numbers, so the refusal gives the range. */
function refuseOutOfRange({ hp, ranks = [] }: Declaration): Refusal | undefined {
  const refuseOutside = (field: string, value: number, least: number, most: number): Refusal | undefined =>
    v.is(wholeNumber(least, most), value) ? undefined : invalid("outOfRange", { field, least, most });
  const refusals = ranks.map(([name, count]) => refuseOutside(name, count, 0, MAX_RANKS));
  return refusals.find(Boolean) ?? refuseOutside("HP", hp ?? 1, 1, MAX_HP);
}

function masteriesAfter(unit: GroundUnit, declaration: Declaration): GroundUnit["masteries"] {
  const { masteries = unit.masteries, ranks = [] } = declaration;
  const changed = ranks.map(([name, count]) => [masteryKey(name), count] as const);
  return [...new Map([...masteries, ...changed])].filter(([, count]) => count > 0);
}

function refuseDeclaration(battle: GroundBattle, units: GroundUnit[], declaration: Declaration): Refusal | undefined {
  const { unitType, combatMastery: mastery } = declaration;
  const outOfRange = refuseOutOfRange(declaration);
  if (outOfRange) return outOfRange;
  if (unitType !== undefined && !typesOf(battle).has(unitType)) return invalid("unknownType", { id: unitType });
  const after = units.map((unit) => ({ ...unit, masteries: masteriesAfter(unit, declaration) }));
  if (after.some((unit) => unit.masteries.length > MAX_MASTERIES))
    return invalid("badField", { field: "command.ranks" });
  if (!mastery || mastery === "combat") return undefined;
  // A mistyped name would otherwise leave the unit with Combat, and nobody would know why.
  const lacking = after.find((unit) => ranksIn(unit, mastery) === 0);
  return lacking && refuse({ code: "masteryNotHeld", unit: lacking.id, mastery });
}

/** A unit whose stats change keeps its wounds and its spent attacks, but does not fall. */
function refitted(before: GroundBattle, old: GroundUnit, battle: GroundBattle, unit: GroundUnit): GroundUnit {
  const hp = isActive(old) ? Math.max(1, fullHp(battle, unit) - (fullHp(before, old) - old.hp)) : old.hp;
  const gained = unit.acting && unit.attacks ? typeOf(battle, unit).attacks - typeOf(before, old).attacks : 0;
  const attacks = Math.max(0, Math.min(unit.attacks + gained, typeOf(battle, unit).attacks));
  return { ...unit, hp: Math.min(hp, fullHp(battle, unit)), attacks };
}

function declared(battle: GroundBattle, unit: GroundUnit, declaration: Declaration): GroundUnit {
  const { unitType: type = unit.type, keepHp } = declaration;
  const masteries = masteriesAfter(unit, declaration);
  const { countsAs = unit.countsAs, loneRider = unit.loneRider } = declaration;
  const { hp: declaredHp = keepHp || type === unit.type ? unit.declaredHp : null } = declaration;
  const { combatMastery } = declaration;
  const designation = combatMastery !== undefined && { combatMastery: combatMastery ?? undefined };
  return refitted(battle, unit, battle, { ...unit, type, masteries, countsAs, loneRider, declaredHp, ...designation });
}

function announce(draft: Draft<GroundBattle>, type: "declared" | "approved", id: string): void {
  const { type: unitType, hp, masteries } = draft.unit(id);
  draft.emit({ type, unit: id, unitType, hp, masteries });
}

const assignEntries = { ...declarationEntries, units: unitsField, player: v.nullish(idSchema), seen: seenSchema };
const approveEntries = { units: v.optional(unitsField), seen: seenSchema };
const declareEntries = { ...declarationEntries, consent: v.optional(v.boolean()) };
const typeEntries = { id: idSchema, definition: v.nullable(definitionSchema) };

const consequenceEntries = {
  /** Left out, the consequence is the whole event's. */
  units: v.optional(unitsField),
  consequence: v.nullable(consequenceSchema),
  lasting: v.optional(textSchema),
};

export const declarationCommands = {
  /** Round one waits until the GM has approved it. */
  declare: unitCommand(ANSWER, declareEntries, (battle, unit, { consent = unit.consent, ...declaration }) => {
    const refusal = refuseDeclaration(battle, [unit], declaration);
    if (refusal) return refusal;
    return {
      objection: lockObjection(battle),
      apply(draft) {
        draft.update(unit.id, { ...declared(battle, unit, declaration), consent, approved: !isSeating(battle) });
        announce(draft, "declared", unit.id);
      },
    };
  }),

  /** The GM's declaration for any number of units, which is also how a type is corrected in mid-fight. */
  assign: battleCommand(GM_ONLY, assignEntries, (battle, { units, player, seen, ...declaration }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const refusal = refuseDeclaration(battle, found.units, declaration);
    if (refusal) return refusal;
    return {
      apply(draft) {
        draft.updateEach(units, (unit) => ({
          ...declared(battle, unit, declaration),
          approved: unit.approved || hasSeen(seen, unit),
          // One player's consent is not another's.
          ...(player !== undefined && player !== unit.player && { player, consent: false }),
        }));
        for (const id of units) announce(draft, "declared", id);
      },
    };
  }),

  /** With no `units`, everyone's. */
  approve: battleCommand(GM_ONLY, approveEntries, (battle, { units = idsOf(battle.units), seen }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const waiting = found.units.filter((unit) => isPresent(unit) && !unit.approved);
    const unseen = waiting.find((unit) => !hasSeen(seen, unit));
    if (unseen) return refuse({ code: "declarationChanged", unit: unseen.id });
    const changed = idsOf(waiting);
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ approved: true }));
        for (const id of changed) announce(draft, "approved", id);
      },
    };
  }),

  /** Unlike the rest of a declaration, it can be given or taken back at any time. */
  setConsent: unitCommand(ANSWER, { consent: v.boolean() }, (_battle, unit, { consent }) => ({
    apply(draft) {
      draft.update(unit.id, { consent });
      draft.emit({ type: consent ? "consented" : "consentWithdrawn", unit: unit.id });
    },
  })),

  setConsequence: battleCommand(GM_ONLY, consequenceEntries, (battle, { units, consequence, lasting }) => {
    const found = findUnits(battle, units ?? []);
    if (!found.ok) return found;
    const unwilling = lasting && found.units.find((unit) => unit.player && !unit.consent);
    if (unwilling) return refuse({ code: "lastingNeedsConsent", unit: unwilling.id });
    return {
      apply(draft) {
        if (units) draft.updateEach(units, (unit) => ({ consequence, lasting: lasting ?? unit.lasting }));
        else draft.set({ options: { ...battle.options, consequence: consequence ?? "missTurn" } });
        draft.emit(units ? { type: "consequenceSet", units } : { type: "eventConsequenceSet" });
        if (lasting && units) draft.emit({ type: "lastingDeclared", units, text: lasting });
      },
    };
  }),

  /** A `definition` of null removes a custom type, or puts a built-in one back as it was. */
  defineType: battleCommand(GM_ONLY, typeEntries, (battle, { id, definition }) => {
    const defined = definition && defineType(id, definition);
    if (defined && !defined.ok) return defined;
    const users = battle.units.filter((unit) => unit.type === id);
    if (!defined && !BUILT_IN_TYPES.has(id) && users.length > 0) return refuse({ code: "typeInUse" });
    return {
      objection: users.some(isPresent) ? lockObjection(battle) : undefined,
      apply(draft) {
        const others = battle.unitTypes.filter((type) => type.id !== id);
        draft.set({ unitTypes: defined ? [...others, defined.type] : others });
        // An unused turn can no longer be rolled back if that would restore the removed type.
        const former = defined ? [] : battle.units.filter(({ unused }) => unused.some(({ type }) => type === id));
        draft.updateEach(idsOf(former), () => ({ unused: [] }));
        const after = draft.battle;
        draft.updateEach(idsOf(users), (unit) => refitted(battle, unit, after, unit));
        // A custom type may be the GM's secret; a variant is for everyone to know.
        const type = BUILT_IN_TYPES.has(id) && typesOf(after).get(id);
        if (!type) return;
        const numbers = [type.move, type.hp, type.attacks, ...type.range];
        draft.emit({ type: "variantSet", unitType: id, numbers });
      },
    };
  }),
} satisfies CommandRules<GroundBattle>;
