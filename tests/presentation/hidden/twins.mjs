import { readLog } from "../../../src/authority/log";
import { actionsFor, optionsOf } from "../../../src/presentation/action-menu";
import { crowdOptions } from "../../../src/presentation/areas";
import { conditionIcons, marksOf, nameLabels } from "../../../src/presentation/board-marks";
import { effectsOf, hotspotsOf } from "../../../src/presentation/board-view";
import { typesKnownTo } from "../../../src/presentation/ground/words";
import { knownBattle } from "../../../src/presentation/known-battle";
import { knownEntry } from "../../../src/presentation/known-battle";
import { chatItem, logItem, logRounds } from "../../../src/presentation/log-view";
import { ONLOOKER, visibleUnits } from "../../../src/presentation/perspective";
import { presenterOf } from "../../../src/presentation/presenters";
import { reportOf } from "../../../src/presentation/report";
import { isDoneOpenly } from "../../../src/presentation/secrets";
import { sheetView } from "../../../src/presentation/unit-view";
import * as status from "../../../src/presentation/status-view";
import { area, boardFrameOf, t } from "../gridless/board-frame.mjs";

export const viewFor = (battle, viewer) => ({
  battle,
  viewer,
  t,
  isNpc: () => true,
  hpOf: () => ({ left: 3, max: 9 }),
  maySeeHp: (id) => viewer.owns(id),
  showsHurt: true,
});
export const pick = (random, list) => list[Math.floor(random() * list.length)];

const ZONES = ["hall", "yard", "roof"];
const SQUARES = [0, 1, 2].flatMap((x) => [0, 1].map((y) => [x, y]));
const LINKS = [{ between: ["hall", "yard"] }, { between: ["yard", "roof"], exposes: true }];

/** Small boards, so that hidden units often share a place with the others. */
export const WORLDS = {
  lines: { rules: "lines", places: ["front", "rear", "far"], setup: {} },
  circles: {
    rules: "gridless",
    places: ["center", "ring:1:0", "ring:1:1"],
    setup: { board: { method: "circles" } },
    layout: { method: "circles" },
  },
  landmarks: {
    rules: "gridless",
    places: ["open", "near:well", "close:well"],
    setup: { board: { method: "landmarks", landmarks: [{ id: "well", name: "WELL" }] } },
    layout: { method: "landmarks", landmarks: [area("well", 10, 10, 40, 40)] },
  },
  zones: {
    rules: "gridless",
    places: ZONES,
    setup: { board: { method: "zones", zones: ZONES.map((id) => ({ id, name: id.toUpperCase() })), links: LINKS } },
    layout: { method: "zones", zones: ZONES.map((id, index) => area(id, index * 33, 0, 33, 100)), links: LINKS },
  },
  ground: {
    rules: "ground",
    places: SQUARES,
    types: ["infantry", "apc", "infantry", "artillery", "heavyWalker", "heavyInfantry"],
    setup: { board: { width: 4, height: 3 }, objectives: [{ name: "Relay", goal: 3 }] },
    layout: {},
  },
};

export const worldOf = ({ rules, board }) => WORLDS[board?.method ?? rules];

/** All that the panels, sheets and board show a player. */
export function panelsOf({ ledger }, viewer) {
  const { battle } = ledger;
  const view = viewFor(battle, viewer);
  const presenter = presenterOf(battle);
  const boardFrame = boardFrameOf(worldOf(battle).layout);
  const units = visibleUnits(view);
  const centres = presenter.arrange(battle, boardFrame, ({ id, hidden }) => ({ id, hidden, width: 100, height: 100 }));
  const placed = units.filter(({ id }) => centres.has(id));
  const tokens = new Map(placed.map(({ id }) => [id, { ...centres.get(id), width: 100, height: 100 }]));
  const unit = status.selectedUnit(view, null);
  const actions = unit ? actionsFor(view, unit, "block") : [];
  return {
    status: [status.phaseName(view), status.statusLine(view), status.beatenNotice(view)],
    prompts: status.promptsFor(view, ledger),
    queue: status.seatingRows(view).map((row) => ({ ...row, unit: row.unit.id })),
    sheets: units.map((each) => sheetView(view, each)),
    types: battle.rules === "ground" && typesKnownTo(view),
    actions: actions.map((action) => ({
      ...action,
      choices: optionsOf(view, action, "block"),
      crowds: action.choices.slice(0, 1).map(({ command }) => crowdOptions(view, command, "block")),
    })),
    tokens: [...tokens],
    labels: [nameLabels(view, boardFrame, tokens), conditionIcons(view, tokens)],
    marks: marksOf(view, boardFrame, tokens, unit ? hotspotsOf(view, boardFrame, unit, actions, tokens) : [], unit),
  };
}

/** What a player's macro gets from `getBattle`. */
export const apiBattleOf = ({ battle }, viewer) => JSON.parse(JSON.stringify(knownBattle(viewFor(battle, viewer))));

/** All that a player's hooks have been given. */
export const heardBy = ({ ledger }, viewer) =>
  readLog(ledger).flatMap((entry) => knownEntry(viewFor(ledger.battle, viewer), entry) ?? []);

export const reportTo = ({ ledger }, viewer) =>
  reportOf(viewFor(ledger.battle, viewer), readLog(ledger), "Scene", () => undefined);

const textsOf = (item) => (item ? [...item.lines, ...(item.waived ? [item.waived] : [])] : []);

/** All that the chat and the log have told a player. Foundry leaves some events off its cards, which Roll20 announces. */
export function historyOf({ ledger }, viewer) {
  const [own, open] = [viewer, ONLOOKER].map((each) => viewFor(ledger.battle, each));
  const entries = readLog(ledger);
  const items = logRounds(own, entries).flatMap((round) => round.items);
  const tokens = new Map(visibleUnits(own).map(({ id }, index) => [id, { x: index, y: 0, width: 1, height: 1 }]));
  return {
    callouts: entries.flatMap((entry) => effectsOf(own, entry, boardFrameOf(), tokens, true)),
    cards: entries.map((entry) => textsOf(chatItem(own, entry))).filter((texts) => texts.length > 0),
    announced: entries.flatMap((entry) => logItem(open, entry)?.lines ?? []),
    dice: entries.filter((entry) => entry.events.some(({ die }) => die) && isDoneOpenly(entry, viewer)).length,
    // A round's first phase is filed under the round in which the step before it was taken, so the order may differ.
    log: items.flatMap(({ lines, undone }) => lines.map((line) => [line, undone])).sort(),
    waivers: items.flatMap(({ waived }) => waived ?? []),
  };
}
