import type { Point } from "../../presentation/shapes";

/** Foundry moves a moment after the press, by which time a tapped key is up again. */
const MEMORY = 300;

const KEYS_BY_WAY: readonly (readonly [Point, readonly string[]])[] = [
  [{ x: -1, y: 0 }, ["ArrowLeft", "KeyA", "Numpad4", "Numpad1", "Numpad7"]],
  [{ x: 1, y: 0 }, ["ArrowRight", "KeyD", "Numpad6", "Numpad3", "Numpad9"]],
  [{ x: 0, y: -1 }, ["ArrowUp", "KeyW", "Numpad8", "Numpad7", "Numpad9"]],
  [{ x: 0, y: 1 }, ["ArrowDown", "KeyS", "Numpad2", "Numpad1", "Numpad3"]],
];

const wholeCells = (length: number, cell: number): number => Math.round(length / cell) * cell;

/** The keys that were last pressed together. */
export class KeyChord {
  private readonly held = new Set<string>();
  private codes = new Set<string>();
  private pressedAt = 0;

  watch(): void {
    const press = ({ code }: KeyboardEvent): void => {
      this.held.add(code);
      this.codes = new Set(this.held);
      this.pressedAt = Date.now();
    };
    addEventListener("keydown", press, { capture: true });
    addEventListener("keyup", ({ code }) => this.held.delete(code), { capture: true });
    addEventListener("blur", () => this.held.clear());
  }

  /**
   * The step that a key move meant. Foundry snaps a token that stands off the grid, which bends or shortens its shift,
   * so the keys themselves are asked. The shift has to do for keys that were bound anew.
   */
  stepOf(shift: Point, cell: number): Point {
    const isDown = (code: string): boolean => this.codes.has(code) && Date.now() - this.pressedAt <= MEMORY;
    const agrees = (way: Point): boolean => way.x * shift.x + way.y * shift.y > 0;
    const ways = KEYS_BY_WAY.filter(([way, codes]) => codes.some(isDown) && agrees(way)).map(([way]) => way);
    if (ways.length > 0)
      return ways.reduce((sum, way) => ({ x: sum.x + way.x * cell, y: sum.y + way.y * cell }), { x: 0, y: 0 });
    const straight = { x: wholeCells(shift.x, cell), y: wholeCells(shift.y, cell) };
    return straight.x || straight.y ? straight : shift;
  }
}
