import { reportMarkdown } from "../../presentation/report/markdown";
import { notify, t } from "../core/module";
import type { Client } from "../ui/client";
import { reportContext } from "../ui/report-journal";
import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "./battle-window";

/** The report that a scene's last fight left, until the GM dismisses it. */
class ReportWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: ["battle-zones-report"],
    window: { title: "BATTLEZONES.report.window", icon: "fa-solid fa-flag-checkered", resizable: true },
    position: { width: 620, height: 640 },
    actions: {
      keep: ReportWindow.prototype.keep,
      share: ReportWindow.prototype.share,
      copy: ReportWindow.prototype.copy,
    },
  };

  static override PARTS: WindowParts = singlePart("report-window");

  constructor(
    client: Client,
    private readonly scene: Scene,
  ) {
    super(client, { id: `battle-zones-report-${scene.id}` });
  }

  keep(): Promise<void> {
    return this.client.postCombat.keepReport(this.scene);
  }

  share(): Promise<void> {
    return this.client.postCombat.shareReport(this.scene);
  }

  async copy(): Promise<void> {
    const ending = this.client.postCombat.remainsOn(this.scene)?.ending;
    if (!ending) return;
    await game.clipboard.copyPlainText(reportMarkdown(t, ending.shared, ending.outcome));
    notify("info", t("report.copied"));
  }

  protected override isWanted(): boolean {
    return this.client.postCombat.remainsOn(this.scene)?.ending !== undefined;
  }

  protected prepare(): object {
    const ending = this.client.postCombat.remainsOn(this.scene)?.ending;
    return ending ? { ...reportContext(ending.report, ending.outcome), isKept: ending.isKept } : {};
  }
}

export function openReport(client: Client, scene: Scene): void {
  client.windows.open(`report ${scene.id}`, () => new ReportWindow(client, scene));
}
