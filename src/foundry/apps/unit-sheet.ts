import { canSee } from "../../authority/permission";
import { findUnit } from "../../engine/battle";
import { sheetView, type SheetView } from "../../presentation/sheet-view";
import { imageOf, perspectiveOf } from "../combat/fight";
import type { FightContext } from "../combat/plugins";
import type { Client } from "../ui/client";
import { usualPanelPlace } from "../ui/window-places";
import {
  BattleWindow,
  renderSections,
  singlePart,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { stateLine } from "./panel-context";

const WIDTH = 400;

class UnitSheet extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: ["battle-zones-sheet"],
    window: { title: "BATTLEZONES.sheet.title", icon: "fa-solid fa-id-card" },
    position: { width: WIDTH, height: "auto", top: 64 },
  };

  static override PARTS: WindowParts = singlePart("unit-sheet");

  constructor(
    client: Client,
    private readonly unitId: string,
  ) {
    super(client, {
      id: `battle-zones-sheet-${unitId}`,
      position: { left: Math.max(0, usualPanelPlace().left - WIDTH) },
    });
  }

  /** For a sheet that is opened by the keyboard. */
  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onFirstRender(context, options);
    this.element.querySelector<HTMLElement>(".bz-sheet")?.focus();
  }

  private subject(): FightContext | undefined {
    const fight = this.client.combats.fightInView();
    if (!fight) return undefined;
    const view = perspectiveOf(fight);
    const unit = findUnit(fight.battle, this.unitId);
    return unit && canSee(view.viewer, unit) ? { fight, view, unit } : undefined;
  }

  protected override isWanted(): boolean {
    return this.subject() !== undefined;
  }

  protected async prepare(): Promise<(SheetView & { image: string | undefined; sections: string }) | undefined> {
    const subject = this.subject();
    if (!subject?.unit) return undefined;
    const { fight, view, unit } = subject;
    const plugins = this.client.plugins.serving(fight.battle.rules);
    const sections = await renderSections(plugins, (plugin) => plugin.sheetSection?.(subject));
    return { ...sheetView(view, unit), state: stateLine(fight, view, unit), image: imageOf(fight, unit), sections };
  }
}

export function openSheet(client: Client, unitId: string): void {
  client.windows.open(`sheet ${unitId}`, () => new UnitSheet(client, unitId));
}
