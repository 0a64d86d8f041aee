import { canSee } from "../../authority/permission";
import { findUnit } from "../../engine/battle";
import { sheetView } from "../../presentation/sheet-view";
import type { FightContext } from "../extensions";
import { fightInView, perspectiveOf } from "../fights";
import { BattleWindow, renderSections, singlePart, type WindowOptions, type WindowParts } from "./battle-window";
import { imageOf, stateLine } from "./panel-context";

class UnitSheet extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: ["battle-zones-sheet"],
    window: { title: "BATTLEZONES.sheet.title", icon: "fa-solid fa-id-card", resizable: true },
    position: { width: 400, height: "auto", top: 64 },
  };

  static override PARTS: WindowParts = singlePart("unit-sheet");

  constructor(private readonly unitId: string) {
    super({ id: `battle-zones-sheet-${unitId}` });
  }

  private subject(): FightContext | undefined {
    const fight = fightInView();
    if (!fight) return undefined;
    const [view, unit] = [perspectiveOf(fight), findUnit(fight.battle, this.unitId)];
    return unit && canSee(view.viewer, unit) ? { fight, view, unit } : undefined;
  }

  protected override isWanted(): boolean {
    return this.subject() !== undefined;
  }

  protected async prepare(): Promise<object> {
    const subject = this.subject();
    if (!subject?.unit) return {};
    const { fight, view, unit } = subject;
    const sections = await renderSections(fight.battle.rules, (extension) => extension.sheetSection?.(subject));
    return { ...sheetView(view, unit), state: stateLine(fight, view, unit), image: imageOf(fight, unit), sections };
  }
}

const sheets = new Map<string, UnitSheet>();

export function openSheet(unitId: string): void {
  const sheet = sheets.get(unitId) ?? new UnitSheet(unitId);
  sheets.set(unitId, sheet);
  sheet.open();
}
