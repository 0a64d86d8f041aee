import { expect, it } from "vitest";
import { host, readyFor, RULE_SETS } from "./night.mjs";

const HOSTILE = `"'><img class=planted src=x onerror=alert(1)>[[1d20]]@UUID[Actor.x]{y}{unit}{{7}}$&`;
const PLANTED = ".planted, [onerror], .inline-roll, .content-link";

function withHostileNames(encounter) {
  const [scene] = encounter.scenes;
  const named = [scene, ...scene.tokens, ...(scene.regions ?? []), ...encounter.actors, ...encounter.users.slice(1)];
  for (const document of named) document.name = `${HOSTILE}${document.name}`;
  encounter.combats[0].combatants.push({ name: `${HOSTILE}Lair`, initiative: 0 });
  return encounter;
}

it.each(RULE_SETS)("keeps hostile names as text in every window, card and journal entry under %s", async (rules) => {
  const night = await host({ encounter: withHostileNames(readyFor(rules)) });
  const { table } = night;
  await table.run(night.gm.combat.startCombat());
  const missing = [];
  const inspect = (seat, ...selectors) => {
    expect([...seat.client.document.querySelectorAll(PLANTED)].map(({ outerHTML }) => outerHTML)).toEqual([]);
    // A tooltip is read as HTML.
    for (const { dataset } of seat.client.document.querySelectorAll("[data-tooltip]"))
      expect(dataset.tooltip).not.toContain("<");
    for (const selector of selectors) if (!seat.text(selector).includes(HOSTILE)) missing.push(selector);
  };
  const seating = await night.join("Gamemaster", true);
  inspect(seating, ".bz-queue");
  seating.client.close();

  await night.improvise(30);
  const gm = await night.join("Gamemaster", true);
  const alice = await night.join(`${HOSTILE}Alice`, true);
  const { id, at } = gm.battle.units.find(({ id, at, acting }) => at && !acting && alice.scene.tokens.get(id).isOwner);
  const wanted = gm.api.engine.choices(gm.battle, id).map(({ command }) => command);
  const command = wanted.find((each) => gm.api.engine.check(gm.battle, { ...each, override: true }).ok);
  await alice.play({ type: "appeal", command });
  inspect(gm, ".bz-urgent");
  await gm.click("Decline");
  expect(alice.client.notifications.at(-1).message).toMatch(/^[^<]*&lt;img[^<]*$/);
  await gm.play({ type: "place", unit: id, at });
  inspect(alice, ".bz-panel");

  for (const button of ["Unit sheet", "Log", "Rules", "Scene setup", "Orders"]) await gm.click(button);
  inspect(
    gm,
    ".battle-zones-orders",
    ".bz-panel",
    ".bz-board",
    ".bz-sheet",
    ".bz-log",
    ".battle-zones-setup",
    ".battle-zones-card",
  );

  await table.run(gm.combat.delete());
  for (const button of ["Success", "After-action report", "Keep it in the journal"]) await gm.click(button);
  await table.run(gm.game.journal.contents[0].sheet.render({ force: true }));
  inspect(gm, ".battle-zones-report", ".application:not(.battle-zones) .bz-report");
  expect(missing).toEqual([]);
});
