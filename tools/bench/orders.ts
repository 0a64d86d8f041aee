// Orders and their preview, through the form that a GM fills in on each host.
import { MAX_UNITS } from "../../src/engine/schemas";
import { SCENARIOS, type Scenario } from "./battles";
import { irregularBattle } from "./irregular-battles";
import { atMost, waitRow, type Row } from "./report";
import { scatteredGame, type Cost } from "./roll20-game";
import { inTab } from "./tab";
import { median } from "./timing";
import { fielded, MODULE_ID } from "./world";
import { yardstickRow } from "./yardstick";

/**
 * The cost of each wait in release 1.0.0, in yardsticks. Each was measured on the same battles as here, beside the
 * yardstick, and under the release's slowest rule set. Roll20's is the median of seven previews.
 */
const RELEASED = { tick: 63_000, carryOut: 54_000, roll20Preview: 10_600 };
/** The most shapes in the release's preview of 200 units. It drew only the first 400 of them. */
const RELEASED_OBJECTS = 720;

const LARGE = 600;
const ROLL20_MAX_UNITS = 300;
const GROUND = SCENARIOS[2];

const FORM = ".battle-zones-orders";
const RECORDS = `game.combat.flags["${MODULE_ID}"]`;
const HEAD = `${RECORDS}.head`;

interface Times {
  readonly tick: number;
  readonly carryOut: number;
}

/** Every unit is an NPC, so the order is for a whole round. On the lines and gridless it stops at the first roll. */
function foundryTimes(scenario: Scenario, size: number): Promise<Times> {
  const battle = irregularBattle(scenario, size);
  const world = fielded(scenario, battle);
  return inTab({ ...world, actors: world.actors?.map((actor) => ({ ...actor, ownership: {} })) }, async (tab) => {
    const counts = (count: number): Promise<void> =>
      tab.until(`document.querySelector("${FORM} .bz-picks legend")?.textContent.includes("(${count})")`);
    await tab.press(`[data-screen*='"orders"']`);
    await counts(size);
    const tick = await tab.time(async () => {
      await tab.press(`${FORM} [type=checkbox][value="${battle.units[size - 1]?.id}"]`);
      await counts(size - 1);
    });
    const before = JSON.stringify(await tab.page.evaluate(HEAD));
    const carryOut = await tab.time(async () => {
      await tab.press(`${FORM} [data-key=carryOut]`);
      await tab.until(`${HEAD} !== ${before}`);
      if (scenario === GROUND) await tab.until(`!${RECORDS}.orders`);
    });
    return { tick, carryOut };
  });
}

async function foundryRows(): Promise<Row[]> {
  const large: Times[] = [];
  for (const scenario of SCENARIOS) large.push(await foundryTimes(scenario, LARGE));
  const worst = (wait: keyof Times): number => Math.max(...large.map((times) => times[wait]));
  const rows = [
    yardstickRow(`Ticking a box in Orders, ${LARGE} units`, worst("tick"), RELEASED.tick / 5),
    yardstickRow(`Carrying out orders, ${LARGE} units`, worst("carryOut"), RELEASED.carryOut / 2),
  ];
  const sized: Times[] = [];
  for (const size of [15, 200, MAX_UNITS]) sized.push(await foundryTimes(GROUND, size));
  const row = (figure: string, wait: keyof Times): Row =>
    waitRow(
      figure,
      sized.map((times) => times[wait]),
      MAX_UNITS,
    );
  return [row("Ticking a box in Orders", "tick"), row("Carrying out a round of orders", "carryOut"), ...rows];
}

/** The monsters are previewed whole, but carry on only until a player's unit is awaited. */
function roll20Costs(size: number, seed: number): Record<"preview" | "carryOut", Cost> {
  const { sandbox, gm, tokens, draw, costOf } = scatteredGame(size, seed);
  const rows = tokens.map((token) => ({ id: token.id, pr: 1 + draw(25), custom: "", _pageid: token.get("_pageid") }));
  sandbox.campaign.set({ turnorder: JSON.stringify(rows) });
  sandbox.restart();
  gm.say("!bz").click("Intrepid Ground Grid").click("Start the fight");
  for (const [index, type] of ["Infantry", "Tank", "Artillery"].entries()) {
    gm.select(...tokens.filter((_, place) => place % 3 === index));
    gm.follow("Declare selected…", { Type: type }, "Set the ticked units").select();
  }
  gm.click("Deploy all where they stand").say("!bz").click("Approve all").say("!bz");
  const press = (label: string): Cost => {
    const button = gm.button(label);
    return costOf(() => gm.click(button));
  };
  return { preview: press("Orders…"), carryOut: press("Carry it out") };
}

function roll20Rows(): Row[] {
  const gamesOf = (size: number): ReturnType<typeof roll20Costs>[] => [1, 2, 3].map((seed) => roll20Costs(size, seed));
  const [few, largest, usual] = [gamesOf(15), gamesOf(ROLL20_MAX_UNITS), gamesOf(200)];
  const timeOf = (games: typeof usual, wait: "preview" | "carryOut"): number =>
    median(games.map((game) => game[wait].time));
  const row = (figure: string, wait: "preview" | "carryOut"): Row =>
    waitRow(
      figure,
      [few, usual, largest].map((games) => timeOf(games, wait)),
      ROLL20_MAX_UNITS,
    );
  const objects = Math.max(...usual.map(({ preview }) => preview.calls.createObj ?? NaN));
  return [
    row("Roll20: previewing orders", "preview"),
    yardstickRow("Roll20: previewing orders, 200 units", timeOf(usual, "preview"), RELEASED.roll20Preview / 5),
    {
      table: "long",
      figure: "Roll20: objects drawn for that preview",
      target: `≤ ${RELEASED_OBJECTS / 5}`,
      cells: [atMost(RELEASED_OBJECTS / 5, objects)],
    },
    row("Roll20: carrying out orders", "carryOut"),
  ];
}

export const orderRows = async (): Promise<Row[]> => [...(await foundryRows()), ...roll20Rows()];
