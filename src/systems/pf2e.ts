import { SPELL_RANGES, type AttackKind } from "../engine/attacks";
import type { ProfileInput, SystemAdapter, UseInput, Way } from "./adapter";
import { catchOf, feetIn, reachAtRange, reachFromSelf, UNKNOWN_REACH } from "./reaches";
import { isRecord, read, readEntries, readLevel, readList, readNumber, readText } from "./read";

// pf2e keeps the reach of actions, and of some spells, only in their description. Its `@` links are the same in every
// language; the prose is understood in English.

const CREATURES = "creature|enem(?:y|ie)|foe|target|opponent|all(?:y|ie)|humanoid|animal|undead";

/** "Makes two claw Strikes", "Strides and Strikes" or "The wolf Strikes twice". */
const MAKES_STRIKES =
  /(\b(makes?|making|attempts?)\b[^.]*\bStrikes?|\b(and|then|can) Strikes?|^[^.]*\bStrikes (once|twice|with|an?|the|each|up to))\b/;

const descriptionOf = (system: unknown): string => readText(system, "description.value").replace(/<[^>]*>/g, " ");

/** The name of the common ability, such as `Grab`, that a description refers to in place of a text of its own. */
const glossaryEntry = (text: string): string => /@Localize\[[\w.]*Glossary\.(\w+)/.exec(text)?.[1] ?? "";

const forcesSave = (text: string): boolean => /@Check\[[^\]]*(fortitude|reflex|will)/.test(text);

/** The first template in the text. Only a burst can be centred away from its user. */
function templateIn(text: string): { feet: number; isBurst: boolean } | undefined {
  const match = /@Template\[[^\]]*distance:(\d+)[^\]]*\]/.exec(text);
  return match ? { feet: Number(match[1]), isBurst: match[0].includes("burst") } : undefined;
}

/** The first range in the text, in feet, or NaN. */
const rangeIn = (text: string): number =>
  Number(/(?<=within |range of )\d+(?= feet)|\d+(?= feet away)/.exec(text)?.[0]);

/** How far off the affected creatures may be. A distance that the user moves is not that. */
function creaturesIn(text: string): { feet: number; area: boolean } | undefined {
  const pattern = String.raw`\b((?:each|every|all|any) (?:\w+ )?)?(?:${CREATURES})(s?)\b[^.,;]{0,30}? within (\d+) feet`;
  const match = new RegExp(pattern, "i").exec(text);
  return match ? { feet: Number(match[3]), area: Boolean(match[1] || match[2]) } : undefined;
}

function makesStrikes(text: string): boolean {
  if (/^(ReactiveStrike|AttackOfOpportunity|ThrowRock)$/.test(glossaryEntry(text))) return true;
  // A trigger or requirement often speaks of a Strike that has been made already.
  return MAKES_STRIKES.test(text.split(/\bEffect\b/).pop() ?? "");
}

const ACTIONS = 3;
const FAST_FEET = 35;
const REACH_FEET = 10;
const THROW_FEET = 20;

/** An NPC's attack has the thrown trait only if it also works in melee, so other thrown weapons are found by name. */
const THROWN_NAMES = /\b(javelin|rock|boulder|dart|shuriken|bola|bomb|grenade|hurled|thrown)s?\b/i;

/** The common abilities that act on a creature in melee, and those that act on all that the monster passes. */
const MELEE_ABILITIES = /Grab$|Knockdown$|Push$|Pull$|Constrict$|^(SwallowWhole|Rend|Buck)$/;
const SWEEPING_ABILITIES = /^(Trample|Engulf)$/;

/** Words that put a creature at arm's length. Without them or a distance, a save may be forced from afar. */
const CONTACT = /\b(adjacent|reach|touch\w*|melee|grabb\w+|restrained|attached|swallow\w*|engulf\w*|space|swarm)\b/i;

const hasTrait = (data: unknown, path: string, pattern: RegExp): boolean =>
  readList(data, path).some((trait) => typeof trait === "string" && pattern.test(trait));

function weaponKinds(system: unknown): AttackKind[] {
  const meleeKinds = (traits: string): AttackKind[] =>
    hasTrait(system, traits, /^thrown/) ? ["melee", "thrown"] : ["melee"];
  if (!read(system, "range")) return meleeKinds("traits.value");
  const thrown = hasTrait(system, "traits.value", /^thrown/) || readText(system, "reload.value") === "-";
  // A combination weapon is stored as its ranged half.
  return [thrown ? "thrown" : "ranged", ...(read(system, "meleeUsage") ? meleeKinds("meleeUsage.traits") : [])];
}

/** An NPC's attack has the item type `melee` even when it is ranged. */
function npcAttackWay(system: unknown, name: string): Way {
  const area = /-fire$/.test(readText(system, "action"));
  if (hasTrait(system, "traits.value", /^thrown/)) return { kind: "thrown", area };
  const ranged =
    area ||
    read(system, "range.increment") ||
    read(system, "range.max") ||
    hasTrait(system, "traits.value", /^range-(increment-)?\d/);
  if (!ranged) return { kind: "melee", area };
  const thrown = THROWN_NAMES.test(name) && !hasTrait(system, "traits.value", /^reload/);
  return { kind: thrown ? "thrown" : "ranged", area };
}

function templateWay(text: string): Way | undefined {
  const template = templateIn(text);
  if (!template) return undefined;
  const range = rangeIn(text);
  if (template.isBurst && range > 0) return reachAtRange(range, true);
  // Any other shape may still start at a creature some way off.
  return reachFromSelf(Math.max(template.feet, range || 0), undefined);
}

function actionWay(text: string): Way {
  const template = templateWay(text);
  if (template) return template;
  // Each Strike is judged as it is rolled.
  if (makesStrikes(text)) return { kind: "self", area: false };

  const ability = glossaryEntry(text);
  if (MELEE_ABILITIES.test(ability)) return { kind: "touch", area: false };
  if (SWEEPING_ABILITIES.test(ability)) return { kind: "touch", area: true };

  const creatures = creaturesIn(text);
  if (creatures?.area) return reachFromSelf(creatures.feet, undefined);
  if (!creatures && !forcesSave(text)) return { kind: "self", area: false };
  // An aura's size is in another item.
  if (!creatures && /\baura\b/.test(text)) return { kind: "spell", range: "near", area: true };
  const feet = creatures?.feet ?? Number(/(?<=within )\d+(?= feet)/.exec(text)?.[0] ?? 0);
  // What follows from a Strike, which may have been a ranged one, has been judged with it.
  if (feet === 0 && /\b(action was|hits?)\b[^.]*\bStrike\b/.test(text)) return { kind: "self", area: false };
  if (feet === 0 && !CONTACT.test(text)) return { kind: "spell", range: "far", area: false };
  if (feet <= REACH_FEET) return { kind: "touch", area: false };
  const thrown = feet <= THROW_FEET && /\b(throws|hurls|tosses|lobs|flings)\b/.test(text);
  return thrown ? { kind: "thrown", area: false } : reachAtRange(feet, false);
}

/** The size of an area is in a spell's data, or else in the first template of the text. */
function withCatch(way: Way, system: unknown): UseInput {
  const text = descriptionOf(system);
  const shape = readText(system, "area.type") || (/@Template\[[^\]]*?(cone|line)\b/.exec(text)?.[1] ?? "");
  const feet = readNumber(system, "area.value") || (templateIn(text)?.feet ?? NaN);
  return { ...way, ...(way.area && catchOf(shape, feet)) };
}

function describeAction(system: unknown): ProfileInput | undefined {
  const type = readText(system, "actionType.value");
  if (type !== "action" && type !== "reaction" && type !== "free") return undefined;
  const timing = type === "free" ? "anytime" : type;
  const cost = Number(/^[1-3]$/.exec(readText(system, "actions.value"))?.[0] ?? 1);
  return { group: "features", uses: [{ ...withCatch(actionWay(descriptionOf(system)), system), timing, cost }] };
}

/** A spell with neither range nor area in its data may still reach others. */
function rangelessWay(spell: unknown): Way {
  const [description, target] = [descriptionOf(spell), readText(spell, "target.value")];
  const template = templateWay(description);
  if (template) return template;
  const isAttack = hasTrait(spell, "traits.value", /^attack$/);
  // A lasting spell with no target is cast on its caster, and its save comes later.
  const isSave = read(spell, "defense.save") && (target || !readText(spell, "duration.value"));
  if (!isAttack && !isSave) return { kind: "self", area: false };
  const feet = rangeIn(`${target} ${description}`);
  if (feet > 0) return reachAtRange(feet, false);
  return reachFromSelf(undefined, /\branged spell attack/.test(description) ? "ranged" : "melee");
}

/** The range of such a spell is how far its caster goes. */
const movesOnlyCaster = (spell: unknown): boolean =>
  hasTrait(spell, "traits.value", /^teleportation$/) &&
  !["target.value", "area", "defense"].some((path) => read(spell, path));

function spellWays(spell: unknown): Way[] {
  const text = readText(spell, "range.value").toLowerCase().trim();
  const feet = feetIn(text);
  const areaFeet = readNumber(spell, "area.value") || undefined;
  if (/^(|self)$/.test(text) || feet === 0) {
    return [areaFeet === undefined ? rangelessWay(spell) : reachFromSelf(areaFeet, undefined)];
  }
  if (movesOnlyCaster(spell)) return [{ kind: "self", area: false }];
  const area = areaFeet !== undefined || templateIn(descriptionOf(spell)) !== undefined;
  if (feet > 0 && /cone|emanation/.test(text)) return [reachFromSelf(feet, undefined)];
  if (/planetary|unlimited/.test(text)) return [reachAtRange(Infinity, area)];
  return [...(text.includes("touch") ? [0] : []), ...(feet > 0 ? [feet] : [])].map((to) => reachAtRange(to, area));
}

function spellUses(spell: unknown, part: string, label: string): UseInput[] {
  const time = readText(spell, "time.value").toLowerCase();
  const timing = time === "reaction" ? "reaction" : time === "free" ? "anytime" : "action";
  // Of "1 to 3" actions, the least is charged.
  const cost = Number(/^[1-3](?=$| to| or)/.exec(time)?.[0] ?? 1);
  const healing = hasTrait(spell, "traits.value", /^healing$/) && { heals: true };
  const known = spellWays(spell).map((way) => withCatch(way, spell));
  return (known.length > 0 ? known : [UNKNOWN_REACH]).map((way) => ({ ...way, timing, cost, part, label, ...healing }));
}

const SPELL_FIELDS = ["range", "area", "time", "traits", "target", "defense", "duration", "description"];

function describeSpell(system: unknown): ProfileInput {
  const overlays = readEntries(system, "overlays");
  // If the data says which variants are areas, the templates in the shared description belong to those alone.
  const hasAreas = overlays.some(([, overlay]) => read(overlay, "system.area"));
  const description = { value: descriptionOf(system).replace(/@Template/g, hasAreas ? "" : "$&") };
  const variants = overlays
    .sort(([, a], [, b]) => readNumber(a, "sort") - readNumber(b, "sort"))
    .flatMap(([part, overlay]) => {
      const fields = SPELL_FIELDS.map((field) => {
        const own = read(overlay, `system.${field}`);
        const shared = field === "description" ? description : read(system, field);
        return [field, own === undefined ? shared : own];
      });
      return spellUses(Object.fromEntries(fields), part, readText(overlay, "name"));
    });
  return {
    group: "spells",
    level: hasTrait(system, "traits.value", /^cantrip$/) ? 0 : readLevel(system, "level.value"),
    uses: variants.length > 0 ? variants : spellUses(system, "", ""),
  };
}

const LINE_FEET = 15;

/** Whether an aura reaches over a range, which is a number of lines or a Gridless range. */
export function auraReaches(radius: number, range: unknown): boolean {
  if (typeof range === "number") return range <= Math.ceil(radius / LINE_FEET);
  const ranges: unknown[] = ["close", ...SPELL_RANGES];
  return ranges.slice(0, ranges.indexOf(reachFromSelf(radius, undefined).range ?? "close") + 1).includes(range);
}

function speedsOf(actor: unknown): { land: number; flies: boolean } {
  const speeds = read(actor, "system.movement.speeds");
  if (speeds) return { land: readNumber(speeds, "land.value"), flies: readNumber(speeds, "fly.value") > 0 };
  // Source data, and the first releases of version 7, keep speeds here.
  const speed = read(actor, "system.attributes.speed");
  const flies = readList(speed, "otherSpeeds").some((other) => read(other, "type") === "fly");
  return { land: readNumber(speed, "value"), flies };
}

export const pf2e: SystemAdapter = {
  id: "pf2e",
  versions: [7, 8],
  hpPath: "system.attributes.hp",
  budget: { actions: ACTIONS, freeMoves: 0, repeatAttacks: false },
  describeItem(item) {
    const system = read(item, "system");
    switch (isRecord(system) && read(item, "type")) {
      case "weapon":
        return { group: "weapons", uses: weaponKinds(system).map((kind) => ({ kind })) };
      case "melee":
        return { group: "weapons", uses: [npcAttackWay(system, readText(item, "name"))] };
      case "action":
      case "feat":
        return describeAction(system);
      case "spell":
        return read(system, "ritual") ? undefined : describeSpell(system);
      default:
        return undefined;
    }
  },
  // Each Strike takes an action, so a unit that has moved makes fewer.
  attackRoutine: () => [[{ count: ACTIONS }]],
  flies: (actor) => speedsOf(actor).flies,
  isFast(actor) {
    const { land, flies } = speedsOf(actor);
    return land >= FAST_FEET || flies;
  },
};
