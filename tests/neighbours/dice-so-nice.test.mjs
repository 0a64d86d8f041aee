import { expect, test } from "vitest";
import { host, plain, readyFor } from "../game-night/night.mjs";
import { diceSoNice } from "./dice-so-nice.mjs";

/** A Ground Grid event in which the GM is about to roll a 17, with a player watching. */
async function beforeTheRoll() {
  const night = await host({ encounter: { ...readyFor("ground"), modules: [diceSoNice({ rollTime: 2000 })] } });
  const { gm } = night;
  const player = await night.join(gm.game.users.find(({ isGM }) => !isGM).name);
  await night.improvise(1);
  const roll = { type: "special", unit: gm.api.engine.summarize(gm.battle).awaiting[0], dc: 10, override: true };
  gm.client.queueDice(17);
  const thrown = () => [gm, player].map(({ game }) => plain(game.dice3d.thrown));
  for (const { game } of [gm, player]) game.dice3d.thrown.length = 0;
  const logged = night.log.length;
  return { ...night, night, player, roll, thrown, isSaved: () => night.log.length > logged };
}

test("nothing shows the outcome before the dice land, and they are thrown once", async () => {
  const { night, table, gm, roll, thrown, isSaved } = await beforeTheRoll();
  const answer = gm.post(roll);
  await table.advance(1800);
  expect(isSaved()).toBe(false);
  expect(await table.run(answer)).toBe("ok");
  await table.advance(5000);
  expect(thrown()).toEqual([[[17]], [[17]]]);
  expect(night.cards.at(-1).rolls).toHaveLength(1);
});

test("a GM with 3D dice off waits for none, and the players still get theirs", async () => {
  const { table, gm, roll, thrown, isSaved } = await beforeTheRoll();
  gm.game.dice3d.enabled = false;
  gm.post(roll);
  await table.advance(500);
  expect(isSaved()).toBe(true);
  expect(thrown()).toEqual([[], [[17]]]);
});

test("dice that never land, as in a background tab, do not stall the table", async () => {
  const { gm, roll } = await beforeTheRoll();
  gm.game.dice3d.inBackground = true;
  expect(await gm.send(roll)).toBe("ok");
});

test("dice keep no other command waiting", async () => {
  const { table, gm, roll, isSaved } = await beforeTheRoll();
  gm.post(roll);
  await table.advance(300);
  gm.post({ type: "endTurn", unit: roll.unit });
  await table.advance(400);
  expect(isSaved()).toBe(true);
});
