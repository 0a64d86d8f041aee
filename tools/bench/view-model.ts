import language from "../../lang/en.json";
import type { Battle } from "../../src/engine/battle";
import { actionsFor, optionsOf } from "../../src/presentation/action-menu";
import { marksOf } from "../../src/presentation/board-marks";
import { hotspotsOf } from "../../src/presentation/board-view";
import { translatorOf } from "../../src/presentation/own-words";
import type { Perspective, Translate } from "../../src/presentation/perspective";
import type { BoardFrame } from "../../src/presentation/presenter";
import { presenterOf } from "../../src/presentation/presenters";
import { statusLine } from "../../src/presentation/status-view";
import { sheetView } from "../../src/presentation/unit-view";
import { actorIn, CELL, edgeFor, type Scenario } from "./battles";

export const GAMEMASTER = { id: "gamemaster000000", name: "Gamemaster", isGM: true, owns: () => true };

const textOf = (key: string): string =>
  String(key.split(".").reduce<unknown>((node, name) => Object(node)[name], language.BATTLEZONES));
const format: Translate = (key, values = {}) =>
  textOf(key).replace(/{(\w+)}/g, (_, name: string) => String(values[name]));
const t = translatorOf({ textOf, formOf: (key) => key, format }, () => ({}));

/** All that the GM is shown of the acting unit's turn: buttons with one list opened, its sheet, and the board. */
export function viewModelOf({ layout }: Scenario, battle: Battle): unknown[] {
  const edge = edgeFor(battle.units.length) * CELL;
  const boardFrame: BoardFrame = {
    frame: { x: 0, y: 0, width: edge, height: edge },
    cell: CELL,
    direction: "across",
    layout,
  };
  const view: Perspective = { battle, viewer: GAMEMASTER, t, isNpc: () => true };
  const [presenter, unit, size] = [presenterOf(battle), actorIn(battle), { width: CELL, height: CELL }];
  const centres = presenter.arrange(battle, boardFrame, ({ id, hidden }) => ({
    id,
    hidden,
    current: undefined,
    ...size,
  }));
  const tokens = new Map([...centres].map(([id, { x, y }]) => [id, { x: x - CELL / 2, y: y - CELL / 2, ...size }]));
  const actions = actionsFor(view, unit, "block");
  const lit = actions.filter((action) => action.lit || ["melee", "missile", "attack"].includes(action.key));
  return [
    statusLine(view),
    presenter.prompts(view),
    lit.slice(0, 1).map((action) => optionsOf(view, action, "block")),
    sheetView(view, unit),
    presenter.draw(boardFrame, t, view),
    marksOf(view, boardFrame, tokens, hotspotsOf(view, boardFrame, unit, lit, tokens), unit),
  ];
}
