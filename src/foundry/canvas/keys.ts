import type { Point } from "../../presentation/shapes";

/** How long a key press is remembered. Foundry moves the token a moment later, when a tapped key is already up. */
const KEY_MEMORY_TIME = 300;

const KEYS_BY_DIRECTION: readonly (readonly [Point, readonly string[]])[] = [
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
   * The direction of a keyboard move. Foundry snaps an off-grid token, which distorts `shift`, so the pressed keys are
   * used where possible. `shift` is the fallback for keys that the user has rebound.
   */
  stepOf(shift: Point, cell: number): Point {
    const isDown = (code: string): boolean => this.codes.has(code) && Date.now() - this.pressedAt <= KEY_MEMORY_TIME;
    const agrees = (direction: Point): boolean => direction.x * shift.x + direction.y * shift.y > 0;
    const directions = KEYS_BY_DIRECTION.filter(([direction, codes]) => codes.some(isDown) && agrees(direction)).map(
      ([direction]) => direction,
    );
    if (directions.length > 0)
      return directions.reduce((sum, direction) => ({ x: sum.x + direction.x * cell, y: sum.y + direction.y * cell }), {
        x: 0,
        y: 0,
      });
    const straight = { x: wholeCells(shift.x, cell), y: wholeCells(shift.y, cell) };
    return straight.x || straight.y ? straight : shift;
  }
}
