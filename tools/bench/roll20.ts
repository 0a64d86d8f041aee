// Roll20's waits, through chat buttons, tokens and the tracker. Each one blocks every script of the game.
import { atMost, FEW, format, plain, USUAL, waitRow, type Row } from "./report";
import { CELL, edgeOf, scatteredGame, type Button, type Cost, type Game, type Person } from "./roll20-game";
import { median } from "./timing";
import { yardstickRow } from "./yardstick";

const [LINES, GRIDLESS, GROUND] = ["Battle-Grid", "Gridless", "Intrepid Ground Grid"];
const MOST = 300;
const SEEDS = [41, 42];
const TURNS = 3;

const WAITS = {
  click: "a move, attack, end of turn or undo",
  drag: "a dragged token",
  edit: "a changed bar, or a step of the tracker",
  start: "starting a fight",
  deploy: "placing everyone where they stand",
  log: "the log",
  report: "ending a fight, with its report",
  roster: "importing a roster",
  library: "the library",
  restart: "a restart in a fight",
  startUp: "start-up with no fight",
  idle: "chat and ten token moves with no fight",
};
type Wait = keyof typeof WAITS;

interface Sample extends Cost {
  readonly wait: Wait;
}

/** A game, and what each of its waits has cost. */
class Table {
  readonly samples: Sample[] = [];
  readonly game: Game;

  constructor(
    readonly rules: string,
    readonly size: number,
    seed: number,
  ) {
    this.game = scatteredGame(size, seed);
  }

  measure(wait: Wait, work: () => unknown): void {
    this.samples.push({ wait, ...this.game.costOf(work) });
  }

  /** The search for the button is not timed. */
  press(wait: Wait, person: Person, label: string | Button): void {
    const button = typeof label === "string" ? person.button(label) : label;
    this.measure(wait, () => person.click(button));
  }

  /** Any button of that command on the person's last card, if it asks no question. */
  offer({ last }: Person, type: string): Button | undefined {
    const buttons = last.buttons.filter(({ command }) => new RegExp(`type=${type}\\b[^|]*$`).test(command));
    return buttons[buttons.length > 0 ? this.game.draw(buttons.length) : 0];
  }
}

function startFight(table: Table): void {
  const { sandbox, gm, tokens } = table.game;
  table.measure("startUp", () => sandbox.restart());
  table.measure("idle", () => {
    gm.say("Hello").say("!token-mod --help");
    for (const token of tokens.slice(0, 10)) sandbox.change(token, { left: Number(token.get("left")) + 1 });
    sandbox.wait(2000);
  });
  const begin = gm.say("!bz").click(table.rules).button("Start the fight");
  table.press("library", gm, "Library");
  table.press("start", gm, begin);
  if (table.rules === GROUND) {
    table.press("deploy", gm, "Deploy all where they stand");
    table.press("deploy", gm.say("!bz"), "Approve all");
  } else if (table.rules === LINES) {
    table.press("deploy", gm, "Accept tokens where they stand");
    // A hero who stands among the enemy's lines has yet to choose.
    const seat = (): Button | undefined => table.offer(gm.say("!bz"), "seat");
    for (let button = seat(); button; button = seat()) gm.click(button);
  }
}

function playTurn(table: Table): void {
  const { sandbox, gm, tokens, draw, turn } = table.game;
  const { token, person } = turn();
  const { buttons } = person.say("!bz turn").last;
  for (const button of ["move", "attack"].flatMap((type) => table.offer(person, type) ?? [])) {
    table.press("click", person, button);
    table.press("click", gm.say("!bz"), "Undo");
  }
  const stride = (table.rules === GROUND ? CELL : (edgeOf(table.size) * CELL) / 6) * (draw(2) ? 1 : -1);
  table.measure("drag", () => sandbox.change(token, { left: Number(token.get("left")) + stride }));
  const victim = tokens[draw(tokens.length)] ?? token;
  table.measure("edit", () => {
    sandbox.change(victim, { bar1_value: Math.max(1, Number(victim.get("bar1_value")) - 1) });
    sandbox.wait(1000);
  });
  const end = buttons.find(({ label }) => label === "End turn");
  if (end) table.press("click", person, end);
  const [top, ...rest]: unknown[] = JSON.parse(String(sandbox.campaign.get("turnorder")));
  table.measure("edit", () => sandbox.change(sandbox.campaign, { turnorder: JSON.stringify([...rest, top]) }));
  sandbox.wait(1000);
}

function closeFight(table: Table): void {
  const { sandbox, gm } = table.game;
  table.measure("restart", () => sandbox.restart());
  table.press("log", gm.say("!bz"), "Log");
  gm.say("!bz").click("End the fight…");
  table.measure("report", () => gm.click("End it").click("After-action report…").click("Keep it in the journal"));
}

function importRoster(table: Table): void {
  const { sandbox, gm, tokens, draw } = table.game;
  const types = ["Infantry", "Tank", "Artillery"];
  const rows = tokens.map((_, index) => `Trooper ${index},${types[draw(types.length)]},Side ${draw(2)},Guest ${index}`);
  sandbox.add("handout", { name: "Battle Zones roster", notes: ["name,type,side,player", ...rows].join("<br>") });
  gm.say("!bz").click("Page setup…");
  table.measure("roster", () => {
    gm.click("Import a roster…");
    sandbox.wait(0);
    gm.select(...tokens.slice(0, 1)).click(/^Enlist/);
  });
}

function playFight(rules: string, size: number, seed: number): Sample[] {
  const table = new Table(rules, size, seed);
  startFight(table);
  for (let turn = 0; turn < TURNS; turn++) playTurn(table);
  closeFight(table);
  if (rules === GROUND) importRoster(table);
  return table.samples;
}

const timeOf = (samples: readonly Sample[], wanted: Wait): number =>
  median(samples.filter(({ wait }) => wait === wanted).map(({ time }) => time));

/** The median under the slowest of the rule sets that have that wait. */
const slowest = (byRules: readonly Sample[][], wait: Wait): number =>
  Math.max(...byRules.map((samples) => timeOf(samples, wait) || 0));

/** The most calls that one such wait made under each rule set. */
function callsRow(
  byRules: readonly Sample[][],
  waits: readonly Wait[],
  call: string,
  what: string,
  limit?: number,
): Row {
  const cells = byRules.map((samples) => {
    const most = Math.max(...samples.filter(({ wait }) => waits.includes(wait)).map(({ calls }) => calls[call] ?? NaN));
    return limit === undefined ? plain(most, "") : atMost(limit, most);
  });
  return {
    figure: `Roll20: \`${call}\` calls ${what}, ${MOST} units`,
    target: limit === undefined ? "" : `≤ ${limit}`,
    cells,
  };
}

/** A search goes through all of a game's objects, so none may be made for each unit. */
const MAX_SEARCHES = 2 * FEW;
/** Under a tenth of a second on the machine of the docs, which people take for instant. */
const CLICK_YARDSTICKS = 1000;

const [SHORT_LOG, LONG_LOG] = [150, 1500];
const MAX_LOG_GROWTH = 3;

/** The GM lets one unit attack again and again, and the report must count each attack. */
function longLogRows(): Row[] {
  const table = new Table(LINES, FEW, 43);
  const { sandbox, gm, turn } = table.game;
  startFight(table);
  const attack = table.offer(gm.select(turn().token).say("!bz turn"), "attack");
  if (!attack) throw new Error("The first unit has no attack.");
  const logged = (): number => JSON.parse(sandbox.records.head).logged;
  const again = (): void => {
    const before = logged();
    table.measure("click", () => gm.say(attack.command.replace("(", `(overrule=${before},`)));
    if (logged() === before) throw new Error("An attack was refused.");
  };
  const [short = [], long = []] = [SHORT_LOG, LONG_LOG].map((length) => {
    while (logged() < length) again();
    table.samples.length = 0;
    for (let round = 0; round < 15; round++) {
      table.measure("restart", () => sandbox.restart());
      again();
    }
    return table.samples.splice(0);
  });
  return (["click", "restart"] as const).map((wait) => {
    const [before, after] = [timeOf(short, wait), timeOf(long, wait)];
    const figure = `Roll20: a ${wait} after ${format(LONG_LOG)} log entries, against ${SHORT_LOG}`;
    const cell = atMost(MAX_LOG_GROWTH, after / before, "×", `${format(before)} to ${format(after)} ms`);
    return { table: "long", figure, target: `≤ ${MAX_LOG_GROWTH}×`, cells: [cell] };
  });
}

export function roll20Rows(): Row[] {
  const ruleSets = [LINES, GRIDLESS, GROUND];
  // These fights only warm the code up.
  for (const rules of ruleSets) playFight(rules, FEW, 40);
  const bySize = [FEW, USUAL, MOST].map((size) =>
    ruleSets.map((rules) => SEEDS.flatMap((seed) => playFight(rules, size, seed))),
  );
  const [, usual = [], most = []] = bySize;
  const waits = Object.keys(WAITS) as Wait[];
  return [
    ...waits.map((wait) =>
      waitRow(
        `Roll20: ${WAITS[wait]}`,
        bySize.map((byRules) => slowest(byRules, wait)),
        MOST,
      ),
    ),
    yardstickRow(`Roll20: a click among ${USUAL} units`, slowest(usual, "click"), CLICK_YARDSTICKS),
    ...longLogRows(),
    callsRow(most, waits, "findObjs", "in any wait", MAX_SEARCHES),
    callsRow(most, ["click", "drag"], "createObj", "for a click"),
    callsRow(most, ["click", "drag"], "set", "for a click"),
    callsRow(most, waits, "toFront", "in any wait", 0),
  ];
}
