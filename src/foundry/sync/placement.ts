import type { Battle } from "../../engine/battle";
import { listNames } from "../../presentation/perspective";
import { tokenCentres } from "../../presentation/scene-setup";
import type { Rect } from "../../presentation/shapes";
import { perspectiveOf, type Fight } from "../combat/fight";
import { notify, t } from "../core/module";
import { boardFrameOf } from "../scene/setup";
import { boxOf, isSameSpot, type TokenMover } from "../scene/tokens";

/** Limits retries, since a teleporting Region or a snapping module would undo our move for ever. */
const MAX_TRIES = 5;

/** Where the battle wants each unit's token. A unit with no place yet stays where its token is. */
export function wantedBoxes(mover: TokenMover, fight: Fight): Map<string, Rect> {
  const boardFrame = boardFrameOf(fight);
  const boxes = new Map<string, Rect>();
  for (const { id } of fight.battle.units) {
    const token = fight.scene.tokens.get(id);
    if (token) boxes.set(id, mover.finalBoxOf(token));
  }
  for (const [id, { x, y }] of tokenCentres(fight.battle, boardFrame, boxes)) {
    const { width, height } = boxes.get(id) ?? { width: boardFrame.cell, height: boardFrame.cell };
    boxes.set(id, { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height });
  }
  return boxes;
}

/** Keeps one combat's tokens where its battle says. */
export class Placement {
  private battle: Battle | undefined;
  /** How often each token has been sent to each spot since the battle last changed. */
  private readonly tries = new Map<string, number>();
  private readonly reported = new Set<string>();

  constructor(
    private readonly mover: TokenMover,
    private readonly isOurs: (token: TokenDocument) => boolean,
  ) {}

  async placeTokens(fight: Fight): Promise<void> {
    if (fight.battle !== this.battle) this.tries.clear();
    this.battle = fight.battle;
    const misplaced = [...wantedBoxes(this.mover, fight)].flatMap(([id, spot]) => {
      const token = fight.scene.tokens.get(id);
      if (!token || isSameSpot(boxOf(token), spot) || !this.isOurs(token)) return [];
      const key = `${id} ${spot.x} ${spot.y}`;
      return [{ id, spot, key, tries: this.tries.get(key) ?? 0 }];
    });
    const givenUp = misplaced
      .filter(({ id, tries }) => tries >= MAX_TRIES && !this.reported.has(id))
      .map(({ id }) => id);
    for (const id of givenUp) this.reported.add(id);
    if (givenUp.length > 0)
      notify("warn", t("notice.tokenStrays", { units: listNames(perspectiveOf(fight), givenUp) }));
    const due = misplaced.filter(({ tries }) => tries < MAX_TRIES);
    await this.mover.move(fight.scene, new Map(due.map(({ id, spot }) => [id, spot])), true);
    for (const { key, tries } of due) this.tries.set(key, tries + 1);
  }
}
