import { expect, it } from "vitest";
import { simulate } from "./simulation/simulate.mjs";

it.each([
  ["lines", 13, "sides"],
  ["gridless", 14, "initiative"],
  ["ground", 13, "sides"],
])("applies each command once under %s on Foundry %i, whatever goes wrong", async (rules, generation, turnOrder) => {
  const settings = { clients: 7, units: 16, commands: 150, trouble: 4 };
  const { problems, figures } = await simulate({ rules, generation, turnOrder, ...settings });
  expect(problems).toEqual([]);
  for (const name of ["double clicks", "repeated messages", "failed saves", "player reloads", "void saves", "rounds"])
    expect(figures[name], name).toBeGreaterThan(0);
});
