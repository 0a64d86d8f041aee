import { MAX_UNITS } from "../../src/engine/schemas";
import { BUILT_IN_TYPES } from "../../src/rules/ground/unit-types";
import { exportLayout, libraryText, readyLayouts, type SavedLayout } from "../../src/screens/saved-layouts";
import type { Encounter } from "../practice-table/encounters/encounter";
import { SCENARIOS, type Scenario } from "./battles";
import { irregularBattle } from "./irregular-battles";
import { longFight } from "./long-fight";
import { waitRow, type Row } from "./report";
import { inTab, type TimedTab } from "./tab";
import { fielded, loadDriver, MODULE_ID } from "./world";

/** CPU milliseconds, by the name of the row. */
type Times = Record<string, number>;

const SIZES = [15, 200, MAX_UNITS];
const LOG_ENTRIES = 10_000;
/** As many as the library holds. */
const SAVED_LAYOUTS = 100;

const API = `game.modules.get("${MODULE_ID}").api`;
const BOARD = "#battle-zones-board";
const buttonIn = (screen: string, key: string): string => `.battle-zones-${screen} [data-key^="${key}"]`;
const hasUnits = (size: number): string => `${API}.getBattle()?.units.length === ${size}`;
const LOGGED = `JSON.parse(game.combat.flags["${MODULE_ID}"].head).logged`;

async function reload(tab: TimedTab): Promise<void> {
  await tab.page.reload();
  await tab.until("globalThis.game?.ready");
}

async function sendByKey(tab: TimedTab, key: string): Promise<void> {
  const logged = await tab.page.evaluate(LOGGED);
  await tab.page.keyboard.press(key);
  await tab.until(`${LOGGED} > ${logged}`);
}

async function close(tab: TimedTab, screen: string): Promise<void> {
  await tab.press(`.battle-zones-${screen} [data-action=close]`);
  await tab.until(`!document.querySelector(".battle-zones-${screen}")`);
}

async function openSetup(tab: TimedTab): Promise<void> {
  await tab.page.keyboard.press("Alt+KeyG");
  await tab.press(buttonIn("start", "setup"));
}

const beforeTheFight = (scenario: Scenario, size: number): Encounter => ({
  ...fielded(scenario, irregularBattle(scenario, size)),
  combats: [],
});

export async function startTimes(scenario: Scenario, size: number): Promise<Times> {
  const ready = readyLayouts((key) => key.slice(key.lastIndexOf(".") + 1));
  const [imported, ...saved] = Array.from({ length: SAVED_LAYOUTS }, (_, index) => ({
    ...ready[index % ready.length],
    name: `Layout ${index}`,
  })) as [SavedLayout, ...SavedLayout[]];
  const settings = [{ key: `${MODULE_ID}.library`, value: JSON.stringify(libraryText(saved)) }];
  return inTab({ ...beforeTheFight(scenario, size), settings }, async (tab) => {
    const times: Times = {};
    times["Start-up in a world with no fight"] = await tab.time(() => reload(tab));
    await openSetup(tab);
    times[`Opening a library of ${SAVED_LAYOUTS} layouts`] = await tab.time(async () => {
      await tab.press(buttonIn("setup", "library"));
      await tab.shows(buttonIn("library", "use saved"));
    });
    times["Importing a layout into it"] = await tab.time(async () => {
      await tab.pickFile(buttonIn("library", "import"), "layout.json", exportLayout(imported));
      await tab.shows(buttonIn("library", `use saved ${imported.name}`));
    });
    for (const screen of ["library", "setup"]) await close(tab, screen);
    times["Starting a fight"] = await tab.time(async () => {
      await tab.page.keyboard.press("Alt+KeyG");
      await tab.press(buttonIn("start", "begin"));
      await tab.until(hasUnits(size));
    });
    return times;
  });
}

function rosterOf(size: number): string {
  const types = [...BUILT_IN_TYPES.keys()];
  const rows = Array.from({ length: size }, (_, index) => {
    const [side, player] = index % 5 < 2 ? ["Alliance", `Player ${index}`] : ["Dominion", ""];
    return [`Unit ${index}`, side, types[index % types.length], player, index % 4].join();
  });
  return ["name,side,type,player,combat", ...rows].join("\n");
}

export async function rosterTimes(size: number): Promise<Times> {
  const world = beforeTheFight(SCENARIOS[2], size);
  return inTab({ ...world, scenes: world.scenes?.map((scene) => ({ ...scene, tokens: [] })) }, async (tab) => {
    await openSetup(tab);
    await tab.press(buttonIn("setup", "roster"));
    const time = await tab.time(async () => {
      await tab.pickFile(buttonIn("roster", "file"), "roster.csv", rosterOf(size));
      await tab.press(buttonIn("roster", "import"));
      await tab.until(`game.combat?.combatants.size === ${size}`);
    });
    return { "Importing a roster": time };
  });
}

export async function longFightTimes(scenario: Scenario, size: number): Promise<Times> {
  const battle = irregularBattle(scenario, size);
  return inTab(fielded(scenario, battle, longFight(battle, LOG_ENTRIES)), async (tab) => {
    const times: Times = {};
    // A reload would cut off the templates that the first drawing is fetching.
    await tab.shows(`${BOARD} [data-action=openLog]`);
    times["Opening a world with a log of 10,000 entries"] = await tab.time(async () => {
      await reload(tab);
      await tab.shows(`${BOARD} [data-action=openLog]`);
    });
    await sendByKey(tab, "Alt+KeyN");
    times["Undoing the end of a turn"] = await tab.time(() => sendByKey(tab, "Alt+KeyZ"));
    times["Opening the log"] = await tab.time(async () => {
      await tab.press(`${BOARD} [data-action=openLog]`);
      await tab.shows(buttonIn("log", "all"));
    });
    times["Showing all of it"] = await tab.time(async () => {
      await tab.press(buttonIn("log", "all"));
      await tab.until(`!document.querySelector('${buttonIn("log", "all")}')`);
    });
    await close(tab, "log");
    times["Exporting the battle"] = await tab.time(() => tab.press(`${BOARD} [data-action=exportBattle]`));
    const file = String(await tab.page.evaluate("PracticeTable.bench.downloads.at(-1).data"));
    times["Ending the fight, and its report"] = await tab.time(async () => {
      await tab.press(`${BOARD} [data-action=endCombat]`);
      await tab.press("dialog [data-action=yes]");
      await tab.press("[data-action=openReport]");
      await tab.shows(buttonIn("report", "keep"));
    });
    await close(tab, "report");
    await openSetup(tab);
    times["Importing that battle"] = await tab.time(async () => {
      await tab.pickFile(buttonIn("setup", "importBattle"), "battle.json", file);
      await tab.until(hasUnits(size));
    });
    return times;
  });
}

export async function featureRows(): Promise<Row[]> {
  (await loadDriver<{ default(): void }>("tools/setup/browser.mjs")).default();
  const scenario = SCENARIOS[2];
  const measured: Times[] = [];
  for (const size of SIZES)
    measured.push({
      ...(await startTimes(scenario, size)),
      ...(await rosterTimes(size)),
      ...(await longFightTimes(scenario, size)),
    });
  const timesOf = (figure: string): number[] => measured.map((times) => times[figure] ?? NaN);
  return Object.keys(measured[0] ?? {}).map((figure) => waitRow(figure, timesOf(figure), MAX_UNITS));
}
