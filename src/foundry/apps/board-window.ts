import { visibleUnits } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, type Point, type Rect } from "../../presentation/shapes";
import { sideColor, sideName } from "../../presentation/sides";
import { stateOf } from "../../presentation/wording";
import type { Fight } from "../combat/fight";
import { t, templatePath } from "../core/module";
import type { Client } from "../ui/client";
import { boardPicture, selectedView } from "../ui/selected-view";
import { savedPlace } from "../ui/window-places";
import { commandIn, singlePart, type WindowOptions, type WindowParts } from "./battle-window";
import { BattlePanel } from "./panel";
import { svgPoints, svgShapes } from "./svg";
import { imageOf } from "./unit-context";

const BOARD_ID = "battle-zones-board";

function boardContext(client: Client, fight: Fight): object {
  const selected = selectedView(client, fight);
  const { view } = selected;
  const { boardFrame, tokens, marks, clickable, isChoosing, commandAt } = boardPicture(client, fight, selected);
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
    const command = clickable.find(({ target }) => target === unit.id)?.command ?? commandAt(centreOf(box));
    const plainAction = view.viewer.owns(unit.id) && unit !== selected.unit ? "pick" : "openSheet";
    const description = t("board.unit", { unit: unit.name, side: sideName(t, unit.side), state: stateOf(view, unit) });
    return [
      {
        ...unit,
        left,
        top,
        width,
        height,
        command,
        action: command ? "choose" : plainAction,
        description,
        image: imageOf(fight, unit),
        color: sideColor(unit.side),
      },
    ];
  });
  return {
    frame,
    units,
    isChoosing,
    shapes: svgShapes(presenterOf(fight.battle).draw(boardFrame, t, view)),
    marks: svgShapes(marks),
    places: clickable
      .filter(({ target }) => !target)
      .map(({ points, command }) => ({ points: svgPoints(points), command })),
  };
}

/** Where a click on an element that covers the whole frame falls in the scene. */
function pointOf({ clientX, clientY }: MouseEvent, element: Element, frame: Rect): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return {
    x: frame.x + ((clientX - left) / width) * frame.width,
    y: frame.y + ((clientY - top) / height) * frame.height,
  };
}

/** The panel with the whole board beside it, so that a fight can be played with no canvas. */
export class BoardWindow extends BattlePanel {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: BOARD_ID,
    window: { title: "BATTLEZONES.board.title", resizable: true },
    position: { width: 1180, height: 660 },
    actions: { choose: BoardWindow.onChoose },
  };

  static override PARTS: WindowParts = { ...singlePart("panel"), board: { template: templatePath("board") } };

  constructor(client: Client) {
    super(client, savedPlace(BOARD_ID) ?? {});
  }

  private static async onChoose(this: BoardWindow, event: PointerEvent, target: HTMLElement): Promise<void> {
    const { client } = this;
    const fight = client.combats.fightInView();
    if (!fight) return;
    const picture = boardPicture(client, fight, selectedView(client, fight));
    const command =
      commandIn(target.dataset.command) ?? picture.commandAt(pointOf(event, target, picture.boardFrame.frame));
    if (command) await picture.choose(command);
  }

  protected override async prepare(): Promise<object> {
    const fight = this.client.combats.fightInView();
    return { ...(await super.prepare()), withBoard: true, board: fight && boardContext(this.client, fight) };
  }
}
