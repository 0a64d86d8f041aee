import { expect } from "vitest";
import { DEFAULT_SETUP, readSceneSetup } from "../../src/authority/scene-setup";
import { battleSetup, boardFrameOn } from "../../src/presentation/scene-setup";
import { wordBareProblem, wordProblem } from "../../src/presentation/wording";
import { createBattle } from "../../src/rules";
import { perform } from "../../src/screens/actions";
import { actionOf, flatten } from "../../src/screens/parts";
import { controlOf, showScreen } from "../../src/screens/screen";
import { GM, keeperOf } from "../authority/keeper.mjs";
import { t } from "../support/words.mjs";

export { GM, player } from "../authority/keeper.mjs";

const MAP = { bounds: { x: 0, y: 0, width: 2000, height: 1400 }, cell: 100, hasSquares: true };
const matches = (text, wanted) => (wanted instanceof RegExp ? wanted.test(text) : text === wanted);

/** Every part, however deep. A control in a table is named as Foundry names it: "Cover: Hold". */
function leavesOf(parts, row) {
  return flatten(parts).flatMap((part) => {
    if (part.kind === "rows")
      return part.rows.flatMap(({ label, cells }) => [{ text: label }, ...leavesOf(cells, label)]);
    if (part.kind === "list")
      return part
        .groups()
        .flatMap(({ title, items }) => [
          { text: title },
          ...items.map(({ lines, note, tag }) => ({ text: [...lines, note, tag].filter(Boolean).join(" ") })),
        ]);
    if (part.kind === "section") return [{ text: part.parts.length > 0 && part.title }, ...leavesOf(part.parts, row)];
    return row && part.label ? { ...part, label: `${part.label}: ${row}` } : part;
  });
}

/** One viewer's open screen. It is a host too, and notes what it is told. */
class OpenScreen {
  news = [];
  /** The answer to the next questions. */
  agrees = true;

  constructor(table, opened, viewer) {
    Object.assign(this, { table, opened, viewer, isOpen: true });
  }

  get shown() {
    return showScreen(this.table.seenBy(this.viewer), this.opened);
  }

  get parts() {
    return leavesOf([this.shown?.parts, this.shown?.foot]);
  }

  /** All that can be read on it. */
  get text() {
    const { shown } = this;
    if (shown?.error) return this.word(shown.error);
    const stats = (part) => part.stats?.flatMap(({ label, value, note }) => [label, value, note]) ?? [];
    const wordsOf = (part) => [
      part.text,
      part.label,
      part.hint,
      ...(part.options ?? []).map(({ label }) => label),
      ...stats(part),
    ];
    return this.parts.flatMap(wordsOf).filter(Boolean).join("\n");
  }

  control(label) {
    return this.parts.find((part) => part.key !== undefined && matches(part.label, label));
  }

  /** Presses a button, or gives a field a value. An option is given by its label. Gives the words of any refusal. */
  press(label, value) {
    const control = this.control(label);
    expect(control, `${label} in:\n${this.text}`).toBeDefined();
    const option = control.options?.find((each) => matches(each.label, value));
    this.problem = undefined;
    perform(this, actionOf(controlOf(this.shown, control.key), option?.value ?? value));
    return this.problem;
  }

  word(problem) {
    const { fight } = this.table.seenBy(this.viewer);
    return fight ? wordProblem(fight.view, problem) : wordBareProblem(t, problem);
  }

  send(command) {
    this.table.sent.push(command);
    return this.table.keeper.send(command, this.viewer, this.table.setup.enforcement).error;
  }

  save(where, edit) {
    const made = edit(this.table.seenBy(this.viewer));
    if (!made.ok) return made.error;
    const shelf = where === "scene" ? "records" : "world";
    this.table[shelf] = { ...this.table[shelf], ...made.changes };
    if (made.news) this.news.push(made.news);
  }

  ask(question) {
    this.question = question;
    return this.agrees ? undefined : { code: "cancelled" };
  }

  tell = (text, playerId) => void this.news.push(playerId ? `${playerId}: ${text}` : text);
  announce = (notice) => void (this.notice = notice);
  download = (name, text) => void (this.file = { name, text });
  redraft = (draft) => void (this.opened = { ...this.opened, draft });
  open = (opened) => void (this.opened = opened);
  close = () => void (this.isOpen = false);
  refuse = (problem) => void (this.problem = this.word(problem));
}

let fights = 0;

/** The least that a host holds: a scene's records, the world's, and a fight once it has begun. */
export class Table {
  world = {};
  selected = [];
  sent = [];
  /** By unit id, `{ id, name, isOnline }`. The other units are NPCs. */
  players = {};
  users = [];
  tokens = new Map();

  constructor(setup = {}) {
    this.records = { setup: JSON.stringify({ ...DEFAULT_SETUP, enabled: true, ...setup }) };
  }

  get setup() {
    return readSceneSetup(this.records).value;
  }

  get layout() {
    return this.setup.layouts[this.setup.rules];
  }

  get battle() {
    return this.keeper?.battle;
  }

  /** Units as in the engine's setup. */
  begin(units) {
    const made = createBattle(battleSetup(this.setup, boardFrameOn(MAP, this.setup), units));
    expect(made.error).toBeUndefined();
    return Object.assign(this, { keeper: keeperOf(made.battle), fightId: String(++fights) });
  }

  seenBy(viewer) {
    const { records, world, selected, setup, battle, players } = this;
    const boardFrame = boardFrameOn(MAP, setup);
    const scene = {
      id: "road",
      name: "Forest Road",
      records,
      setup,
      boardFrame,
      selected,
      battles: battle ? [battle] : [],
    };
    const view = { battle, viewer, t, isNpc: (id) => !players[id] };
    const playersOf = (id) => (players[id] ? [players[id]] : []);
    return {
      t,
      viewer,
      world,
      players: () => this.users,
      scene,
      fight: battle && {
        id: this.fightId,
        ledger: this.keeper.ledger,
        view,
        boardFrame,
        mostMarks: this.mostMarks,
        playersOf,
        tokens: () => this.tokens,
      },
    };
  }

  open(opened, viewer = GM) {
    return new OpenScreen(this, opened, viewer);
  }
}
