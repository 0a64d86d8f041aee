import axe from "axe-core";
import { expect, test } from "vitest";
import { openBrowser } from "../support/launch-browser.mjs";
import { fiveAgainstNine, playRound } from "../roll20/support/crowd.mjs";
import { aboardShip, groundEvent, onTheLines } from "../roll20/support/fights.mjs";
import { chatPage } from "../roll20/support/render.mjs";
import { fiveAgainstNineOnSheets } from "../roll20/support/sheet-fight.mjs";

/** Opens every card that a button leads to from the menu, without changing the battle. */
function browse({ gm }) {
  const seen = new Set();
  gm.say("!bz").say("!bz help");
  for (let depth = 0; depth < 3; depth++) {
    const commands = gm.inbox.flatMap(({ buttons }) => buttons.map(({ command }) => command));
    for (const command of commands.filter((each) =>
      /^!bz (list|tools|sheet|correct|setup|options|layout|area|units|log|rules) /.test(each),
    )) {
      if (!seen.has(command)) gm.say(command);
      seen.add(command);
    }
  }
  gm.say("!bz").click("Orders…");
  gm.say("!bz").click("End the fight…");
  return gm.inbox;
}

test("every kind of card fits the chat's width and can be read, in both themes", async () => {
  const lines = onTheLines();
  lines.place({ name: "Averyveryverylongnamewithoutanyspacesinitatallanywhere", initiative: 1 });
  const ground = groundEvent(() => [["Wasp", "Groundspeeder", "F6", undefined, { Piloting: 4 }]], undefined, {
    page: { width: 12, height: 12 },
  });
  ground.gm.follow("Special action…", "Raise or lower a figure", "Undo", "Post the opening notice");
  ground.gm
    .select("Wasp")
    .follow("Declare selected…", "The event…", "New custom type")
    .select()
    .follow("Deploy all where they stand");
  const columns = [lines, aboardShip(), ground].map((game, index) => ({ messages: browse(game), dark: index === 1 }));
  expect(columns.flatMap(({ messages }) => messages).length).toBeGreaterThan(80);

  const browser = await openBrowser();
  try {
    const page = await browser.newPage();
    await page.setContent(chatPage(columns));
    const overflowing = await page.$$eval(".message *", (parts) =>
      parts
        .filter(
          (part) => part.getBoundingClientRect().right > part.closest(".chat").getBoundingClientRect().right - 5 + 0.5,
        )
        .map((part) => part.textContent),
    );
    expect(overflowing).toEqual([]);

    // One part of each look is enough, and keeps the check quick.
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate(() => {
      const parts = [...document.querySelectorAll(".message [style]")].filter(
        (part) => part.children.length === 0 && /\w\w/.test(part.textContent),
      );
      const lookOf = (part) =>
        [part, part.parentElement, part.parentElement.parentElement, part.closest(".chat")]
          .map((each) => each.className + each.style.cssText)
          .join();
      return window.axe.run([...new Map(parts.map((part) => [lookOf(part), part])).values()], {
        runOnly: ["color-contrast"],
      });
    });
    expect([violations, passes.length]).toEqual([[], 1]);
  } finally {
    await browser.close();
  }
});

test("a round of five against nine by hand, with sheets or without, fills at most five screens of the GM's chat", async () => {
  const rounds = [fiveAgainstNine(), fiveAgainstNineOnSheets()].map(playRound);
  const browser = await openBrowser();
  try {
    const page = await browser.newPage();
    await page.setContent(chatPage(rounds));
    const heights = await page.$$eval(".chat", (chats) => chats.map((chat) => chat.offsetHeight));
    expect(Math.max(...heights)).toBeLessThanOrEqual(5 * 750);
  } finally {
    await browser.close();
  }
});
