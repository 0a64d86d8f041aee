import { idOf, readyEncounter } from "./table.mjs";

export const PHONE = { canvas: false, viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const TABLET = { viewport: { width: 1180, height: 820 }, hasTouch: true, isMobile: true };

export const submit = (tab, command) =>
  tab.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command);
export const unitsOf = (tab) => tab.evaluate(() => game.modules.get("battle-zones").api.getBattle().units);

/** The ready Ground Grid event with 70 units, packed two to a square. */
export function crowdedGround() {
  const encounter = readyEncounter("ground");
  const [{ tokens }] = encounter.scenes;
  const [{ combatants }] = encounter.combats;
  const [model, row] = [tokens.at(-1), combatants.at(-1)];
  for (let index = 0; tokens.length < 70; index++) {
    const name = `Trooper squad ${index + 1}`;
    const square = Math.floor(index / 2);
    const place = { x: model.x - 100 * (square % 6), y: tokens[0].y - 300 + 100 * Math.floor(square / 6) };
    tokens.push({ ...structuredClone(model), _id: idOf(`crowd${index}y`), name, ...place });
    combatants.push({ ...row, _id: idOf(`row${index}y`), tokenId: idOf(`crowd${index}y`), initiative: 1 });
  }
  return encounter;
}

/** Takes a fight to round 1. `seatOf` gives a unit's place; on the Ground Grid they stay where their tokens are. */
export async function begin(gm, seatOf) {
  await gm.evaluate(() => game.combat.startCombat().then(() => {}));
  await gm.page.waitForFunction(() => game.modules.get("battle-zones").api.getBattle());
  const units = await unitsOf(gm);
  if (seatOf) {
    for (const at of new Set(units.map(seatOf))) {
      await submit(gm, {
        type: "presetSeat",
        at,
        units: units.filter((unit) => seatOf(unit) === at).map(({ id }) => id),
      });
    }
  } else {
    await gm.page.getByRole("button", { name: "Approve all" }).click();
    await gm.page.getByRole("button", { name: /^Accept tokens/ }).click();
  }
  await gm.page.waitForFunction(() => game.modules.get("battle-zones").api.getBattle().round === 1);
}
