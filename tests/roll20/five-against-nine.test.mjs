import { describe, expect, test, vi } from "vitest";
import { fiveAgainstNineOnSheets, personAwaited } from "./support/sheet-fight.mjs";

const hpOf = (token) => Number(token.get("bar1_value"));
const isOver = (game) => game.npcs.every((token) => hpOf(token) === 0);

/** Dice that show each of their faces in turn. */
function cyclingDice() {
  let rolled = 0;
  return (sides) => ((rolled += 7) % sides) + 1;
}

/** One click on a target rolls on the sheet. The GM then types the damage into the target's bar. */
function attackByHand(game, person, damage) {
  const card = person.inbox.findLast(({ buttons }) => buttons.some(({ command }) => command.includes("type=endTurn")));
  const button = card.buttons.find(({ command }) => command.includes("\r"));
  const rolls = game.rolls?.length ?? 0;
  person.click(button);
  expect(game.rolls).toHaveLength(rolls + 1);
  const target = game.all("graphic").find(({ id }) => button.command.split("targets=")[1].includes(id));
  game.change(target, { bar1_value: Math.max(0, hpOf(target) - damage) });
  game.wait();
}

/** For each round: the messages that the GM was shown, and the most clicks that they made between two heroes' turns. */
function playToTheEnd(game, playNpcs) {
  const said = vi.spyOn(game.gm, "say");
  const rounds = [];
  while (!isOver(game)) {
    const [{ round }, start] = [game.battle, game.gm.inbox.length];
    const clicks = [];
    while (game.battle.round === round && !isOver(game)) {
      const person = personAwaited(game);
      if (person !== game.gm) {
        attackByHand(game, person, 7);
        if (isOver(game)) break;
        person.click("End turn");
        game.wait();
      }
      const before = said.mock.calls.length;
      playNpcs();
      clicks.push(said.mock.calls.length - before);
    }
    rounds.push({ messages: game.gm.inbox.length - start, clicks: Math.max(0, ...clicks) });
  }
  return rounds;
}

const most = (rounds, key) => Math.max(...rounds.map((round) => round[key]));

describe.each(["classic", "jumpgate"])("five against nine on %s", (release) => {
  test("by hand, each attack is one click, and a round is at most 24 messages", () => {
    const game = fiveAgainstNineOnSheets({ release });
    let attacks = 0;
    const rounds = playToTheEnd(game, () => {
      for (; personAwaited(game) === game.gm; attacks++) attackByHand(game, game.gm, 2);
    });
    expect(rounds).toHaveLength(3);
    expect(game.people.reduce((sum, _, index) => sum + 60 - hpOf(game.all("graphic")[index]), 0)).toBe(2 * attacks);
    game.wait();
    expect(game.alice.news().match(/ is down/g)).toHaveLength(9);
    // Two goblins act in a row, and the boss attacks twice.
    expect(most(rounds, "clicks")).toBe(2);
    expect(most(rounds, "messages")).toBeLessThanOrEqual(24);
  });

  test("under a standing order, a round is at most 12 messages, and NPCs in a row cost the GM one click", () => {
    const game = fiveAgainstNineOnSheets({ release });
    const { gm } = game;
    game.rollDie = cyclingDice();
    gm.say("!bz").follow("Orders…", "Keep to it, turn after turn", "Carry it out");
    let rolledDamage = 0;
    const rounds = playToTheEnd(game, () => {
      expect(personAwaited(game)).not.toBe(gm);
      const { hits = [] } = game.battle;
      rolledDamage += hits.reduce((sum, { amount }) => sum + amount, 0);
      if (hits.length > 0) gm.click("Apply");
      expect(game.battle.hits).toBeUndefined();
    });
    expect(rounds).toHaveLength(3);
    expect(rolledDamage).toBeGreaterThan(0);
    expect(game.people.reduce((sum, _, index) => sum + 60 - hpOf(game.all("graphic")[index]), 0)).toBe(rolledDamage);
    expect(most(rounds, "clicks")).toBe(1);
    expect(most(rounds, "messages")).toBeLessThanOrEqual(12);
  });
});
