import { visibleUnits } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { COLORS, fittedSize, type Point, type Shape } from "../../presentation/shapes";
import { sideColor, sideName } from "../../presentation/sides";
import { stateOf } from "../../presentation/wording";
import { fightInView, type Fight } from "../fights";
import { holdingOf, pictureOf } from "../hand";
import { t, templatePath } from "../module";
import { singlePart, type WindowOptions, type WindowParts } from "./battle-window";
import { BattlePanel } from "./panel";
import { imageOf } from "./panel-context";
import { savedPlace } from "./window-places";

const BOARD_ID = "battle-zones-board";

const svgPoints = (points: readonly Point[]): string =>
  points.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`).join(" ");

function svgShape(shape: Shape): object {
  if (shape.kind === "image") return shape;
  if (shape.kind === "text")
    return { color: COLORS.paper, ...shape, size: fittedSize(shape), halo: fittedSize(shape) / 5 };
  const points = svgPoints(shape.open ? shape.points : [...shape.points, ...shape.points.slice(0, 2)]);
  return { fill: "none", fillOpacity: 1, stroke: "none", strokeWidth: 1, strokeOpacity: 1, ...shape, points };
}

function boardContext(fight: Fight): object {
  const holding = holdingOf(fight);
  const { view } = holding;
  const { boardFrame, tokens, marks, clickable } = pictureOf(fight, holding);
  const { frame } = boardFrame;
  const units = visibleUnits(view).flatMap((unit) => {
    const box = tokens.get(unit.id);
    if (!box || unit.at === null) return [];
    const shares = [
      (box.x - frame.x) / frame.width,
      (box.y - frame.y) / frame.height,
      box.width / frame.width,
      box.height / frame.height,
    ];
    const [left, top, width, height] = shares.map((share) => (share * 100).toFixed(2));
    const command = clickable.find(({ target }) => target === unit.id)?.command;
    const action = command ? "command" : view.viewer.owns(unit.id) && unit !== holding.unit ? "pick" : "openSheet";
    const description = t("board.unit", { unit: unit.name, side: sideName(t, unit.side), state: stateOf(view, unit) });
    return [
      {
        ...unit,
        left,
        top,
        width,
        height,
        command,
        action,
        description,
        image: imageOf(fight, unit),
        color: sideColor(unit.side),
      },
    ];
  });
  return {
    frame,
    units,
    shapes: presenterOf(fight.battle).draw(boardFrame, t, view).map(svgShape),
    marks: marks.map(svgShape),
    places: clickable
      .filter(({ target }) => !target)
      .map(({ points, command }) => ({ points: svgPoints(points), command })),
  };
}

/** The panel with the whole board beside it, so that a fight can be played with no canvas. */
export class BoardWindow extends BattlePanel {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: BOARD_ID,
    window: { title: "BATTLEZONES.board.title", resizable: true },
    position: { width: 1180, height: 660 },
  };

  static override PARTS: WindowParts = { ...singlePart("panel"), board: { template: templatePath("board") } };

  constructor() {
    super(savedPlace(BOARD_ID) ?? {});
  }

  protected override async prepare(): Promise<object> {
    const fight = fightInView();
    return { ...(await super.prepare()), withBoard: true, board: fight && boardContext(fight) };
  }
}
