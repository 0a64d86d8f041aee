import type { TokenBoxes } from "../../presentation/board-view";
import { RANKS } from "../../presentation/labels";
import type { Label } from "../../presentation/shapes";

/** Hides Foundry's nameplates where they overlap. It sets only `renderable`, and leaves `visible` to Foundry. */
export class Nameplates {
  private hidden = new Set<string>();
  /** Each nameplate's width at the last layout, or 0 if it was invisible. */
  private readonly widths = new Map<string, number>();

  private static widthOf({ nameplate }: Token): number {
    return nameplate?.visible ? nameplate.width : 0;
  }

  /** The nameplates as labels, at the tokens' final positions. Those of fallen units are hidden first. */
  labelsFor(tokens: TokenBoxes, fallen: ReadonlySet<string>): Label[] {
    this.widths.clear();
    return [...tokens].flatMap(([unit, box]) => {
      const token = canvas.tokens?.get(unit);
      const width = token ? Nameplates.widthOf(token) : 0;
      this.widths.set(unit, width);
      if (!token?.nameplate || width === 0) return [];
      const { x, y, height } = token.nameplate;
      const rank = fallen.has(unit) ? RANKS.coordinate : RANKS.name;
      return [{ x: box.x + x - width / 2, y: box.y + y, width, height, rank, unit, isName: true }];
    });
  }

  hide(units: readonly string[]): void {
    const changed = new Set([...this.hidden, ...units]);
    this.hidden = new Set(units);
    for (const id of changed) {
      const nameplate = canvas.tokens?.get(id)?.nameplate;
      if (nameplate) nameplate.renderable = !this.hidden.has(id);
    }
  }

  /** Hides a nameplate again after Foundry has redrawn its token, which makes a new one. */
  apply({ id, nameplate }: Token): void {
    if (nameplate && this.hidden.has(id)) nameplate.renderable = false;
  }

  hasChanged(token: Token): boolean {
    const before = this.widths.get(token.id);
    return before !== undefined && Math.abs(before - Nameplates.widthOf(token)) > 1;
  }

  release(): void {
    this.hide([]);
    this.widths.clear();
  }
}
