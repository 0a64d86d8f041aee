import { describe, expect, test } from "vitest";
import { forbiddenLands as forbiddenLandsAdapter } from "../../src/systems/forbidden-lands";
import { GameSystem } from "../../src/systems/game-system";
import { ryuutama as ryuutamaAdapter } from "../../src/systems/ryuutama";
import { thirteenthAge as thirteenthAgeAdapter } from "../../src/systems/thirteenth-age";
import { forbiddenLands, ryuutama, thirteenthAge } from "./zone-fixtures.mjs";

function open(adapter, version) {
  return new GameSystem(adapter, version, (fault) => {
    throw new Error(`The adapter was dropped: ${fault.cause}`, { cause: fault.error });
  });
}

/** "spell:far* bonus" is a spell of range far with an area, outside the turn's action. */
function brief(system, item) {
  const word = ({ kind, range, area, timing, unknownReach }) =>
    (unknownReach ? "unknown" : kind) +
    (range ? `:${range}` : "") +
    (area ? "*" : "") +
    (timing === "action" ? "" : ` ${timing}`);
  return system.describeItem(item)?.uses.map(word).join(", ");
}

describe("13th Age", () => {
  const system = open(thirteenthAgeAdapter, "1.40.1");
  const { power, action, attack } = thirteenthAge;
  const spell = (target, fields) => power("Hex", { powerType: "spell", range: "Ranged spell", target, ...fields });

  test("a dragon flies with no trait for it", () => {
    const flies = (value) => system.flies({ system: { details: { type: { value } } } });
    expect(["dragon", "beast"].map(flies)).toEqual([true, false]);
  });

  test("a spell on enemies that are engaged with an ally is no touch", () => {
    expect(brief(system, spell("Each enemy engaged with your allies"))).toBe("spell:near*");
  });

  test.each([
    ["M or R: Bow", "", "melee, ranged"],
    ["R: Zaps", "(1 or 2 nearby targets)", "thrown*"],
    ["R: Orb", "([[1]] or more far away enemies)", "ranged*"],
    ["C: Explosion", "", "spell:near, spell:near reaction"],
  ])("the monster's attack %s %s is %s", (name, targets, expected) => {
    const item = { name, type: "action", system: { attack: { value: `[[d20+9]] vs. AC ${targets}` } } };
    expect(brief(system, item)).toBe(expected);
  });

  test("an unmarked attack on a group reaches beyond melee", () => {
    const hurl = {
      name: "Hurl",
      type: "action",
      system: { attack: { value: "[[d20+9]] vs. PD (3 enemies in a group)" } },
    };
    expect(brief(system, hurl)).toBe("melee*, ranged*");
  });

  test.each([
    ["Flight", "", true],
    ["Clumsy flyer", "", true],
    ["Bat wings", "It can fly, badly.", true],
    ["Not-quite-flight", "It only glides.", false],
    ["Knocked flying", "The target is dazed.", false],
  ])("a monster with the trait %s (%s) flies: %s", (name, value, flies) => {
    const trait = { name, type: "trait", system: { description: { value } } };
    expect(system.flies({ items: { contents: [trait] } })).toBe(flies);
  });

  test.each([
    ["a basic melee attack", power("Swing", { target: "One enemy", attack: attack("m") }), "melee"],
    ["a basic ranged attack", power("Shoot", { target: "One enemy", attack: attack("r") }), "ranged"],
    ["a basic thrown attack", power("Thrown attack", { target: "One enemy", attack: attack("r") }), "thrown"],
    ["a sweep", power("Spin", { range: "Melee attack", target: "Each enemy engaged with you" }), "melee*"],
    [
      "a throw that adds the melee bonus",
      power("Hurl", { range: "Ranged attack", target: "One nearby creature", attack: attack("m") }),
      "thrown",
    ],
    ["a move that rolls an attack on nobody", power("Fade", { actionType: "move", attack: attack("m") }), "self bonus"],
    ["a nearby spell", spell("One nearby enemy"), "spell:near"],
    ["a spell with a choice", spell("One nearby or far away enemy"), "spell:far"],
    ["a spell on a group", spell("[[1d3]] nearby enemies in a group"), "spell:near*"],
    ["a spell on one of several", spell("The nearby enemy with the most allies"), "spell:near"],
    ["a spell on an engaged enemy", spell("One enemy engaged with you"), "touch"],
    ["a spell on its caster", spell("You"), "self"],
    ["a ranged spell that names no target", spell(""), "spell:far"],
    ["a close-quarters spell that names no target", spell("", { range: "Close-quarters spell" }), "self"],
    ["a quick heal", spell("You or one ally you are next to", { actionType: "quick" }), "touch bonus"],
    ["an interrupt", power("Shout", { actionType: "interrupt", target: "One nearby ally" }), "spell:near reaction"],
    ["a free action", power("Grit", { actionType: "free" }), "self anytime"],
    ["a talent that is always on", power("Tough", { actionType: "", powerType: "talent" }), undefined],
    ["a flexible attack", power("Feint", { powerType: "flexible", range: "Flexible melee attack" }), undefined],
    ["a monster's bite", action("Bite", "[[2]] attacks"), "melee"],
    ["a monster's tail", action("Tail", "[[1d3]] nearby enemies"), "melee*, thrown*"],
    ["a monster's bow", action("R: Bow"), "ranged"],
    ["a monster's dart", action("R: Dart", "one nearby enemy"), "thrown"],
    ["a monster's long shot", action("R: Boulder", "one nearby or faraway enemy"), "ranged"],
    ["a monster's breath", action("C: Breath", "[[1d3]] nearby enemies in a group"), "spell:near*"],
    ["a monster's aura", action("C: Spines", "each enemy engaged with it"), "touch*"],
    ["a triggered attack", action("[Special trigger] C: Burst"), "spell:near anytime"],
    [
      "an attack that need not be triggered",
      action("[Trigger, or a standard action] C: Glare"),
      "spell:near, spell:near reaction",
    ],
    ["an attack from a numbered list", action("2. C: Fling", "one far away enemy"), "spell:far"],
    ["a blast that can catch allies", action("R: Blast", "[[1d3]] nearby creatures in a group"), "spell:near*"],
    [
      "a close-quarters power that adds the melee bonus",
      power("Outwit", { range: "Tactic, Close-quarters", target: "One nearby enemy", attack: attack("m") }),
      "spell:near",
    ],
    ["a name with a colon", action("Finisher: Stomp"), "melee"],
    ["a note in a stat block", { name: "Choose one", type: "action", system: {} }, undefined],
    ["a trait", { name: "Flight", type: "trait", system: {} }, undefined],
  ])("%s", (_what, item, expected) => expect(brief(system, item)).toBe(expected));

  test("spells are grouped by level, apart from weapons and other powers", () => {
    const items = [spell("You", { powerLevel: 3 }), power("Cut", { range: "Melee" }), power("Rally", {})];
    expect(items.map((item) => system.describeItem(item))).toMatchObject([
      { group: "spells", level: 3 },
      { group: "weapons" },
      { group: "features" },
    ]);
  });
});

describe("Ryuutama", () => {
  const system = open(ryuutamaAdapter, "2.0.0");

  test.each([
    ["It attacks twice.", "melee"],
    ["It can attack 3 opponents at once.", "melee*"],
    ["It can attack the Back Area.", "melee, ranged"],
    ["Its breath fills an entire area.", "melee*, ranged*"],
    ["Its breath targets all areas.", "melee*, ranged*"],
  ])("the attack of a monster with the skill '%s' is %s", (value, expected) => {
    const actor = { items: { contents: [{ type: "skill", system: { description: { value } } }] } };
    expect(brief(system, system.dataOf({ id: "monsterAttack", actor }))).toBe(expected);
  });

  const { weapon, spell } = ryuutama;

  test.each([
    [weapon("Spear", "polearm"), "melee"],
    [weapon("Pan", ""), "melee"],
    [weapon("Bow", "bow"), "ranged"],
    [spell("Mend", "touch"), "touch"],
    [spell("Star", "closeArea"), "spell:near"],
    [spell("Hail", "allAreas", "1 area"), "spell:far*"],
    [spell("Call", "any"), "spell:veryFar"],
    [spell("Glow", "caster", "Caster"), "self"],
    [spell("Gale", "caster", "All areas"), "spell:far*"],
    [spell("Share", "caster", "Touched person"), "touch"],
    [spell("Riddle", "special"), ""],
    [spell("Feast", "touch", "Food", "ritual"), undefined],
  ])("$name", (item, expected) => expect(brief(system, item)).toBe(expected));

  test("a weapon of a module's own category is ranged if the system says so", () => {
    const sling = weapon("Sling", "sling");
    const live = { ...sling, _source: sling, system: { ...sling.system, ranged: true } };
    expect(brief(system, system.dataOf(live))).toBe("ranged");
  });
});

describe("Forbidden Lands", () => {
  const system = open(forbiddenLandsAdapter, "14.0.4");
  const { weapon, monsterAttack, spell, attributes } = forbiddenLands;

  test.each([
    [weapon("Sword", "melee", "arm"), "melee"],
    [weapon("Halberd", "melee", "near"), "melee, thrown"],
    [weapon("Sling", "ranged", "short"), "thrown"],
    [weapon("Longbow", "ranged", "long"), "ranged"],
    [weapon("Bow with no range set", "ranged", "arm"), "ranged"],
    [monsterAttack("Bite", "arm"), "melee"],
    [monsterAttack("Roar", "near"), "melee, thrown"],
    [monsterAttack("Boulder", "long"), "melee, ranged"],
    [monsterAttack("Blank", ""), ""],
    [spell("Ward", "Personal"), "self"],
    [spell("Mend", "Arm’s Length"), "touch"],
    [spell("Stun", "Near"), "spell:near"],
    [spell("Bolt", "short"), "spell:far"],
    [spell("Sight", "Distant"), "spell:veryFar"],
    [spell("Riddle", "Varies", "SPELL.POWER_WORD"), "unknown anytime"],
    [spell("Undo", "Short", "SPELL.POWER_WORD"), "spell:far anytime"],
    [spell("Raise", "Near", "SPELL.RITUAL"), undefined],
  ])("$name", (item, expected) => expect(brief(system, item)).toBe(expected));

  test.each([
    ["unhurt", {}, 4, false],
    ["with no Strength left", { strength: [0, 4] }, 0, true],
    ["with no Wits left", { wits: [0, 3] }, 4, true],
    ["with no Empathy left", { empathy: [0, 2] }, 4, false],
    ["that never had Wits", { wits: [0, 0] }, 4, false],
    ["that counts Health", { health: [2, 5] }, 2, false],
    ["with no Health left", { health: [0, 5] }, 0, true],
  ])("a creature %s", (_how, given, hp, isDown) => {
    const actor = { system: attributes(given) };
    expect([system.hitPoints(actor, "").value, system.isDown(actor, "")]).toEqual([hp, isDown]);
  });
});
