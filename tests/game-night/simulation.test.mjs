import { expect, it } from "vitest";
import { FEATURES } from "./simulation/plans.mjs";
import { simulate } from "./simulation/simulate.mjs";

const MISHAPS = ["double clicks", "repeated messages", "failed saves", "player reloads", "void saves"];

it.each([
  ["lines", 13, "initiative", ["ok by button", "windows searched"]],
  ["gridless", 14, "popcorn", ["self-seatings"]],
  ["ground", 13, "sides", ["attacks"]],
])("keeps a fight under %s on Foundry %i right, whatever goes wrong", async (rules, generation, turnOrder, played) => {
  const features = rules === "lines" ? [...FEATURES, "buttons"] : FEATURES;
  const settings = { clients: 5, units: 10, commands: rules === "ground" ? 130 : 90, trouble: 4, features };
  const { problems, figures } = await simulate({ rules, generation, turnOrder, ...settings });
  expect(problems).toEqual([]);
  for (const name of [...MISHAPS, ...played, `rounds by ${turnOrder}`, "changes of HP", "steps of hidden units"])
    expect(figures[name], name).toBeGreaterThan(0);
});
