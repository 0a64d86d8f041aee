import { expect } from "vitest";

export const panelOf = (tab) => tab.page.locator("#battle-zones-panel, #battle-zones-board");
export const buttonOf = (tab, name) => panelOf(tab).getByRole("button", { name, exact: typeof name === "string" });

const OFTEN = { interval: 20 };

export async function expectStatus(tab, text) {
  await expect.poll(() => panelOf(tab).locator("h2").allTextContents(), OFTEN).toEqual([text]);
}

export async function expectText(locator, text) {
  await expect.poll(async () => (await locator.allInnerTexts()).join("\n"), OFTEN).toContain(text);
}

/** Presses a button that closes its window, and waits until that is gone. While it fades, locators still find it. */
export async function closeWith(button) {
  const window = await button.evaluateHandle((element) => element.closest(".application"));
  await button.click();
  await button.page().waitForFunction((element) => !element.isConnected, window, { polling: 10 });
}

/** Presses a dialog's button. */
export const answer = (tab, name) => closeWith(tab.page.locator("dialog").getByRole("button", { name, exact: true }));

/** Unfolds the panel's GM tools, if they are folded. */
export async function openGmTools(gm) {
  const tools = panelOf(gm).locator(".bz-gm-tools");
  if ((await tools.getAttribute("open")) === null) await tools.locator("> summary").click();
}

/** Opens an action button and chooses one of its targets or places. */
export async function choose(tab, action, option) {
  await buttonOf(tab, action).click();
  await panelOf(tab).locator(".bz-options").getByRole("button", { name: option }).first().click();
}

const LINE_WIDTH = 204.75;

/** The middle of a line on the ready Battle-Grid scene, clear of the tokens. */
export function pointOn(side, line) {
  const depth = ["front", "rear", "far"].indexOf(line);
  return { x: 1800 + (side === "allies" ? -1 : 1) * (depth + 0.5) * LINE_WIDTH, y: 1800 };
}

/** The line that a token stands on, judged by its coordinates alone. */
export async function lineUnder(tab, name) {
  const offset = (await tab.position(name)).x + 50 - 1800;
  return `${offset < 0 ? "allies" : "enemies"} ${["front", "rear", "far"][Math.floor(Math.abs(offset) / LINE_WIDTH)]}`;
}

/** Saves a screenshot if SCREENSHOTS names a folder. */
export const snapshot = (tab, name) =>
  process.env.SCREENSHOTS && tab.screenshot(`${process.env.SCREENSHOTS}/${name}.png`);

export const seatEveryone = (gm, place) =>
  gm.evaluate((at) => {
    const { getBattle, submit } = game.modules.get("battle-zones").api;
    return submit({ type: "presetSeat", units: getBattle().units.map(({ id }) => id), at });
  }, place);
