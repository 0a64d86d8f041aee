/* global document */
import { writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { idOf, readyEncounter, startBrowserTable } from "../../tests/support/browser.mjs";
import { begin, PHONE, submit } from "../../tests/support/fights.mjs";
import { gifOf } from "./animation.mjs";

// Plays on the practice table, and saves the pictures of docs/images. Name encounters to retake only theirs.

const FULL_SIZE = { deviceScaleFactor: 1 };
const JPEG_QUALITY = 64;
const SETTLE_TIME = 1500;
const SLOW_MOTION = 0.04;

const unit = (name) => idOf(`t${name}`);
const buttonOf = ({ page }, name) => page.locator(".battle-zones").getByRole("button", { name }).first();
const ranks = ({ name }) => (/Brenna|Oswin|Goblin [1-4]/.test(name) ? "front" : /8/.test(name) ? "far" : "rear");

async function save(tab, name, quality = JPEG_QUALITY) {
  await pause(SETTLE_TIME);
  // The first screenshot has the canvas painted.
  await tab.screenshot();
  await tab.page.screenshot({ path: `docs/images/${name}.jpg`, quality });
}

async function filmTurn(bob) {
  const { page } = bob;
  const frames = [];
  const frame = async (delay) => frames.push({ png: await page.screenshot(), delay });
  await page.evaluate(() => {
    const pointer = Object.assign(document.createElement("i"), {
      id: "pointer",
      className: "fa-solid fa-arrow-pointer",
    });
    pointer.style.cssText =
      "position:fixed;z-index:1000000;font-size:26px;color:#fff;pointer-events:none;filter:drop-shadow(0 0 2px #000)";
    document.body.append(pointer);
  });
  let at = { x: 640, y: 690 };
  async function pointAt(locator, delay) {
    const { x, y, width, height } = await locator.boundingBox();
    const [from, to] = [at, { x: x + width * 0.6, y: y + height * 0.55 }];
    for (const share of [0.35, 0.75, 1]) {
      at = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      await page
        .locator("#pointer")
        .evaluate(({ style }, { x, y }) => Object.assign(style, { left: `${x}px`, top: `${y}px` }), at);
      if (share === 1) await page.mouse.move(at.x, at.y);
      await frame(share === 1 ? delay : 50);
    }
  }
  async function click(delay) {
    await page.mouse.click(at.x, at.y);
    await pause(SETTLE_TIME);
    await frame(delay);
  }

  await pause(SETTLE_TIME);
  await pointAt(buttonOf(bob, /^Rapier/), 2000);
  await pointAt(buttonOf(bob, /^Shortbow/), 300);
  await click(1400);
  await pointAt(page.locator(`.bz-piece[data-unit="${unit("Goblin 5")}"]`), 600);
  await bob.queueDice(14, 2);
  const session = await page.context().newCDPSession(page);
  await session.send("Animation.setPlaybackRate", { playbackRate: SLOW_MOTION });
  await page.mouse.click(at.x, at.y);
  await page.locator(".bz-effects path").first().waitFor({ state: "attached" });
  for (let shown = 0; shown < 12; shown++) await Promise.all([frame(60), pause(50 / SLOW_MOTION)]);
  await session.send("Animation.setPlaybackRate", { playbackRate: 1 });
  await pause(SETTLE_TIME);
  await frame(1800);
  await pointAt(buttonOf(bob, "End turn"), 300);
  await click(1500);
  writeFileSync("docs/images/turn.gif", gifOf(frames));
}

const SCENES = {
  async lines(table, gm) {
    await begin(gm, ranks);
    const bob = await table.join("Bob", FULL_SIZE);
    await buttonOf(bob, /^Shortbow/).click();
    await buttonOf(bob, /^Rapier/).hover();
    await save(bob, "battle-grid");
    await bob.close();
    await filmTurn(await table.join("Bob", { ...FULL_SIZE, canvas: false }));
  },

  async zones(table, gm) {
    const decks = {
      Pip: "Waist",
      Brenna: "Waist",
      Oswin: "Waist",
      Harpy: "Rigging",
      Ysolde: "Aft deck",
      Tamsin: "Aft deck",
    };
    await begin(gm, ({ name }) =>
      idOf(decks[name] ?? (/[1-3]/.test(name) ? "Waist" : /[4-6]/.test(name) ? "Foredeck" : "Dock")),
    );
    await submit(gm, { type: "move", unit: unit("Pip"), closeTo: unit("Goblin 1") });
    await save(await table.join("Bob", FULL_SIZE), "gridless-zones");
    const author = await table.join("Gamemaster", FULL_SIZE);
    await author.page.locator("summary", { hasText: "GM tools" }).click();
    await buttonOf(author, "Edit the layout").click();
    await save(author, "gridless-editor", 40);
  },

  async ground(table, gm) {
    await begin(gm);
    const phone = await table.join("Alice", { ...PHONE, ...FULL_SIZE });
    await buttonOf(phone, /^Move/).tap();
    await save(phone, "phone");
    const gunner = await table.join("Gamemaster", FULL_SIZE);
    await gunner.page.locator("[data-change=pick]").selectOption(unit("Longbow"));
    await buttonOf(gunner, /^Shell/).click();
    await save(gunner, "ground-grid");
  },

  async systems(table, gm) {
    await begin(gm, ranks);
    await submit(gm, { type: "setTurn", unit: unit("Ysolde") });
    const alice = await table.join("Alice", FULL_SIZE);
    await buttonOf(alice, /^Ember/).click();
    await save(alice, "systems-items");
  },
};

const wanted = process.argv.slice(2);
for (const [id, play] of Object.entries(SCENES)) {
  if (wanted.length > 0 && !wanted.includes(id)) continue;
  const table = await startBrowserTable({ encounter: readyEncounter(id, { withGame: true }) });
  try {
    await play(table, await table.join("Gamemaster", { canvas: false }));
    if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
  } finally {
    await table.close();
  }
}
