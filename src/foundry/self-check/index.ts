import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "../apps/battle-window";
import { inBackground, MODULE_ID, notify, t, templatePath } from "../module";
import { tryAll } from "./run";
import { sweep } from "./scratch";
import type { Verdict } from "./trial";

class SelfCheckWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-self-check",
    window: { title: "BATTLEZONES.selfCheck.title", icon: "fa-solid fa-stethoscope" },
    position: { width: 680, height: "auto", top: 40 },
    actions: { run: SelfCheckWindow.run, copy: SelfCheckWindow.copy },
  };

  static override PARTS: WindowParts = singlePart("self-check/window");

  /** One run at a time, since each deletes all of this user's scratch documents. */
  private static running: Promise<Verdict[]> | undefined;

  private failed = 0;
  private differing = 0;
  private report = "";

  private static async run(this: SelfCheckWindow): Promise<void> {
    SelfCheckWindow.running ??= tryAll().finally(() => (SelfCheckWindow.running = undefined));
    this.refresh();
    const verdicts = await SelfCheckWindow.running;
    this.failed = verdicts.filter(({ outcome }) => outcome === "failed").length;
    this.differing = verdicts.filter(({ outcome }) => outcome === "differs").length;
    const { version, system, modules } = game;
    const active = [...modules.values()].filter((module) => module.active);
    const facts = { verdicts, version, system, modules: active, browser: navigator.userAgent };
    this.report = await foundry.applications.handlebars.renderTemplate(templatePath("self-check/report"), facts);
    this.refresh();
  }

  private static async copy(this: SelfCheckWindow): Promise<void> {
    await game.clipboard.copyPlainText(this.element.querySelector("textarea")?.value ?? "");
    notify("info", t("selfCheck.copied"));
  }

  protected prepare(): object {
    return {
      running: SelfCheckWindow.running !== undefined,
      report: this.report,
      failed: this.failed,
      differing: this.differing,
    };
  }
}

export function registerSelfCheck(): void {
  game.settings.registerMenu(MODULE_ID, "selfCheck", {
    name: "BATTLEZONES.selfCheck.name",
    label: "BATTLEZONES.selfCheck.open",
    hint: "BATTLEZONES.selfCheck.hint",
    icon: "fa-solid fa-stethoscope",
    type: SelfCheckWindow,
    restricted: true,
  });
  Hooks.once("ready", () => game.user.isGM && inBackground(sweep()));
}
