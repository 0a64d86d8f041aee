import { beforeEach, describe, expect, test } from "vitest";
import { activity, dnd5e } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { midiStandIn } from "./midi-stand-in.mjs";

beforeEach(() => drawFor("Alice"));

const OUT_OF_RANGE = "Midi-QOL: the target is out of range.";
const applied = ({ client }) => JSON.parse(JSON.stringify(client.window.MidiQOL.applied));

/** A tab without a canvas has no tokens to point at, so these stand in for them. */
function target({ client: { game } }, ...names) {
  game.user.targets.clear();
  for (const id of names.map(unitId)) game.user.targets.add({ id, document: game.scenes.active.tokens.get(id) });
}

describe.each([
  [13, "5.3.3"],
  [14, "6.0.6"],
])("with Midi-QOL %i on dnd5e %s", (release, version) => {
  const start = (turn, items) =>
    startFight({ turn, items, version, change: (encounter) => (encounter.modules = [midiStandIn(release)]) });

  test("a sword lands across the gap between the fronts, by button and from the sheet, with its range restored", async () => {
    const { alice, events } = await start("Brenna");
    target(alice, "Goblin 1");
    await alice.use("Longsword", "Goblin 1", "Attack");
    await alice.onSheet("Brenna", "Longsword", "Attack");
    expect(applied(alice)).toEqual(Array(2).fill({ item: "Longsword", targets: ["Goblin 1"], range: 5 }));
    expect([events("attacked").length, alice.notices.includes(OUT_OF_RANGE)]).toEqual([2, false]);
  });

  test("the zone rules still refuse, and its own range check holds once the scene is not enabled", async () => {
    const { alice, gm, table } = await start("Brenna");
    target(alice, "Goblin 8");
    await alice.onSheet("Brenna", "Longsword");
    expect([alice.refusal, alice.cards.length]).toEqual([expect.stringContaining("Goblin 8"), 0]);
    await table.run(gm.client.game.scenes.active.update({ "flags.battle-zones.setup": '{"format":1}' }));
    await alice.onSheet("Brenna", "Longsword");
    expect([applied(alice), alice.notices.at(-1)]).toEqual([[], OUT_OF_RANGE]);
  });

  test("an area or an aura takes the chosen targets and waits for no template", async () => {
    const aura = dnd5e.spell("Halo", { units: "self" }, { level: 0, template: { type: "radius", size: "20" } });
    const blast = dnd5e.spell("Blast", { value: "60", units: "ft" }, { template: { type: "sphere", size: "20" } });
    const { alice } = await start("Ysolde", { Ysolde: [aura, blast] });
    target(alice, "Goblin 1", "Goblin 2");
    await alice.use("Blast", "Goblin 1, Goblin 2", "Cast");
    await alice.onSheet("Ysolde", "Blast", "Cast");
    await alice.onSheet("Ysolde", "Halo");
    expect(applied(alice).map(({ targets }) => targets)).toEqual(Array(3).fill(["Goblin 1", "Goblin 2"]));
    expect(alice.cards.map(({ flags }) => flags.dnd5e.template)).toEqual([false, false, false]);
  });

  test("an area from the sheet with no targets keeps its template", async () => {
    const { alice } = await start("Ysolde");
    await alice.onSheet("Ysolde", "Firestorm", "Cast");
    expect([applied(alice), alice.cards[0].flags.dnd5e.template]).toEqual([[], true]);
  });

  test("its own kind of attack is an attack, which a cancelled roll does not charge", async () => {
    const pike = dnd5e.weapon("Pike", "martialM", { activities: [activity("midiAttack")] });
    const { alice, events } = await start("Brenna", { Brenna: [pike] });
    await alice.use("Pike", "Goblin 1", null);
    expect(events("attacked")).toEqual([]);
    await alice.use("Pike", "Goblin 1", "Attack");
    expect(events("attacked")).toMatchObject([{ kind: "melee" }]);
  });

  test("a roll that the GM allows keeps its automation, whether refused before its card or after its dialog", async () => {
    drawFor("Gamemaster", "Alice");
    const { alice, gm } = await start("Ysolde");
    const appeal = async () => {
      await alice.click("[data-action=overrule]");
      await gm.click(".bz-card button:not([disabled])", "Allow");
    };
    target(alice, "Goblin 1");
    await alice.onSheet("Ysolde", "Jolt");
    await appeal();
    await alice.answer("Attack");
    await alice.onSheet("Ysolde", "Dagger", "Attack");
    await appeal();
    await alice.answer("Attack");
    expect(applied(alice).map(({ item }) => item)).toEqual(["Jolt", "Dagger"]);
  });
});
