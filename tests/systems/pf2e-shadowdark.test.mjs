import { describe, expect, test } from "vitest";
import { builtInAdapter, classifyItem } from "../../src/systems";
import { auraReaches } from "../../src/systems/pf2e";
import { pf2e, shadowdark } from "./fixtures.mjs";

/** "spell:far*" is a spell of range far with an area. */
const brief = (system, item) =>
  classifyItem(system, item)
    .map(({ kind, range, area }) => kind + (range ? `:${range}` : "") + (area ? "*" : ""))
    .join(" ");
const withSystem = (item, system) => ({ ...item, system: { ...item.system, ...system } });

describe("pf2e", () => {
  const SAVE = "@Check[will|dc:20]";
  const action = (text, type = "action", cost = 1) => ({
    type: "action",
    system: { actionType: { value: type }, actions: { value: cost }, description: { value: `<p>${text}</p>` } },
  });

  test("a template in a spell's shared description belongs only to the variant that has an area", () => {
    const variant = (sort, range, area) => ({ sort, system: { range: { value: range }, ...(area && { area }) } });
    const spell = (overlays) =>
      withSystem(pf2e.spell("Balm", "varies", { overlays }), {
        description: { value: "@Template[burst|distance:30]" },
      });
    const [touch, all] = [variant(1, "touch"), variant(2, "", { value: 30 })];
    expect(brief("pf2e", spell({ touch, all }))).toBe("touch spell:near*");
    expect(brief("pf2e", spell({ touch }))).toBe("touch*");
  });

  test.each([
    [10, [0, 1, "close"]],
    [30, [0, 1, 2, "close", "near"]],
    [60, [0, 1, 2, 4, "close", "near", "far"]],
  ])("an aura of %d feet reaches over %j", (radius, reached) => {
    const ranges = [0, 1, 2, 4, 5, "close", "near", "far", "veryFar", "away"];
    expect(ranges.filter((range) => auraReaches(radius, range))).toEqual(reached);
  });

  test.each([
    ["A corpse within 60 feet sheds a @Template[emanation|distance:10].", "spell:far*"],
    [`Requirements Its last action was a Strike. Effect The wound flares (${SAVE}).`, "self"],
    [`It strikes back at the caster of a spell (${SAVE}).`, "spell:far"],
    ["Sparks fill a @Template[cone|distance:15].", "touch*"],
    ["Sparks fill a @Template[type:emanation|distance:30].", "spell:near*"],
    ["Sparks run along a @Template[line|distance:60|width:10].", "spell:far*"],
    ["Sparks fill a @Template[type:burst|distance:10] within 120 feet.", "spell:far*"],
    ["Sparks fill a @Template[burst|distance:10] up to 60 feet away.", "spell:far*"],
    ["It glares at a creature it can see within 30 feet.", "spell:near"],
    [`It licks one creature within 10 feet (${SAVE}).`, "touch"],
    [`It hurls a pot at a creature within 20 feet (${SAVE}).`, "thrown"],
    ["Each enemy within 60 feet is deafened.", "spell:far*"],
    [`Whoever is in its aura attempts a ${SAVE} save.`, "spell:near*"],
    [`Its grabbed prey attempts a ${SAVE} save.`, "touch"],
    [`Its grabbed prey attempts a ${SAVE} save or is flung 40 feet away.`, "touch"],
    ["It blinks to a space within 60 feet.", "self"],
    ["It makes a bite Strike against a creature within 10 feet.", "self"],
    ["@Localize[PF2E.NPC.Abilities.Glossary.ImprovedGrab]", "touch"],
    ["@Localize[PF2E.NPC.Abilities.Glossary.Trample]", "touch*"],
  ])("the action %j is [%s]", (text, ways) => expect(brief("pf2e", action(text))).toBe(ways));

  test.each([
    ["action", 3, { timing: "action", cost: 3 }],
    ["reaction", null, { timing: "reaction", cost: 1 }],
    ["free", null, { timing: "anytime", cost: 1 }],
    ["passive", null, undefined],
  ])("an item of action type %s has its timing and cost", (type, cost, price) => {
    const use = builtInAdapter("pf2e").describeItem(action("", type, cost))?.uses[0];
    expect(use && { timing: use.timing, cost: use.cost }).toEqual(price);
  });

  test.each([
    ["It makes two claw Strikes and one tail Strike.", "self"],
    ["It Strides and Strikes twice.", "self"],
    ["The newt Strikes the triggering creature.", "self"],
    ["@Localize[PF2E.NPC.Abilities.Glossary.ReactiveStrike]", "self"],
    ["Trigger A foe makes a Strike. Effect It ducks.", "touch"],
    ["Its next Strike deals more damage.", "touch"],
  ])("%j, with a save, is [%s], since a Strike's reach is judged as it is rolled", (text, ways) =>
    expect(brief("pf2e", action(`${text} An adjacent foe attempts a ${SAVE} save.`))).toBe(ways),
  );

  const spell = (name, range, text, system = {}, traits = []) =>
    withSystem(pf2e.spell(name, range, { traits }), { description: { value: text }, ...system });
  const defense = { save: { statistic: "will" } };
  const range = { increment: 30, max: null };

  test.each(
    [
      [spell("Area in the text", "", "Petals fill a @Template[emanation|distance:20]."), "spell:near*"],
      [spell("Area at range", "120 feet", "It swells to a @Template[burst|distance:10]."), "spell:far*"],
      [spell("Jet", "", "You can soak targets within 30 feet.", {}, ["attack"]), "spell:near"],
      [spell("Spittle", "", "Make a ranged spell attack.", {}, ["attack"]), "spell:far"],
      [spell("Hot blade", "", "Make a melee spell attack.", {}, ["attack"]), "touch"],
      [spell("Shove", "", "", { defense }), "touch"],
      [spell("Far shove", "", "", { defense, target: { value: "1 creature within 60 feet" } }), "spell:far"],
      [spell("Thorny ward", "", "", { defense, duration: { value: "1 minute" } }), "self"],
      [spell("Hop", "120 feet", "", {}, ["teleportation"]), "self"],
      [spell("Swap", "30 feet", "", { target: { value: "1 ally" } }, ["teleportation"]), "spell:near"],
      [pf2e.npcAttack("Iron Javelin", range), "thrown"],
      [pf2e.npcAttack("Rock", range, ["brutal"]), "thrown"],
      [pf2e.npcAttack("Rock Fist", null), "melee"],
      [pf2e.npcAttack("Rocket", range), "ranged"],
      [pf2e.npcAttack("Dart Gun", range, ["reload-1"]), "ranged"],
    ].map(([item, ways]) => [item.name, ways, item]),
  )("%s is [%s]", (_name, ways, item) => expect(brief("pf2e", item)).toBe(ways));
});

describe("shadowdark", () => {
  const LASH = "Compendium.shadowdark.properties.Item.K5d1agm6gzaTLr1k";
  const special = (text, attackBonus = 0) =>
    withSystem(shadowdark.npcAttack(text, [], "NPC Special Attack"), {
      description: `<p>${text}</p>`,
      bonuses: { attackBonus },
    });

  test.each(
    [
      [shadowdark.weapon("Pea shooter", "ranged", "near"), "thrown"],
      [withSystem(shadowdark.weapon("Scourge", "ranged", "near"), { properties: [LASH] }), "melee thrown"],
      [shadowdark.npcAttack("Long tail", ["near"]), "melee thrown"],
      [shadowdark.npcAttack("Bow", ["near", "far"]), "ranged"],
      [shadowdark.npcAttack("Beam", ["nearLine"]), "thrown*"],
      [special("One foe in near sleeps."), "spell:near"],
      [special("One foe in near is dragged close."), "spell:near"],
      [special("Soot fills a double near-sized cube."), "spell:far*"],
      [special("A line that runs far."), "spell:far*"],
      [special("All within close are soaked."), "touch*"],
      [special("Move up to far and bite."), "self"],
      [special("[[check 12 con]] or sneeze."), "touch"],
      [special("Drains a memory.", 3), "melee"],
      [special("It hums."), ""],
    ].map(([item, ways]) => [item.name, ways, item]),
  )("%s is [%s]", (_name, ways, item) => expect(brief("shadowdark", item)).toBe(ways));
});
