import { ambush, gather, WITHOUT_BOARD } from "../game-night/night.mjs";

export const ALL_CLEAR = "Nothing was found on this scene or in your modules that gets in the way.";

/** An encounter among other modules, on a scene that has no conflict unless `scene` gives it one. */
export function among(modules, scene = {}, encounter = ambush()) {
  Object.assign(encounter.scenes[0], { tokenVision: false, ...scene });
  return { ...encounter, modules };
}

/** The GM, Alice and Bob, with the GM's scene setup open. The board is drawn only if a player has `windows`. */
export async function atSetup(encounter, generation, windows = []) {
  const drawn = windows.length > 0 ? {} : WITHOUT_BOARD;
  const night = await gather({ encounter, generation, windows: ["gm", ...windows], ...drawn });
  await night.gm.openSetup();
  return night;
}

export const conflictsOf = ({ client }) =>
  [...client.document.querySelectorAll(".bz-table-check .bz-card p")].map(({ textContent }) => textContent);

export const mend = (gm, name) => gm.click(name, ".bz-table-check");

export const setSetting = ({ table, game }, ...args) => table.run(game.settings.set(...args));

/** Drags a token to a line of the allies, as the canvas would. */
export function dragTo(seat, name, line) {
  const x = { front: 1600, rear: 1200, far: 800 }[line];
  return seat.table.run(seat.token(name).move({ x, y: 1500 }, { method: "dragging" }));
}

/** Starts the combat, and seats everybody but Pip, whose row the tracker shows, and Brenna, who chooses next. */
export async function untilBrennaChooses({ table, gm }) {
  await table.run(gm.combat.startCombat());
  const others = gm.battle.units.filter(({ name }) => !["Brenna", "Pip"].includes(name));
  await gm.play({ type: "presetSeat", units: others.map(({ id }) => id), at: "front" });
}
