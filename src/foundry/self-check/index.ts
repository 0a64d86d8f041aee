import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "../apps/battle-window";
import { inBackground, MODULE_ID, notify, t, templatePath } from "../core/module";
import type { ModuleParts } from "./module-parts";
import { tryAll } from "./run";
import { sweep } from "./scratch";
import type { Verdict } from "./trial";

/** One run at a time, since each deletes all of this user's scratch documents. */
class SelfCheck {
  running: Promise<Verdict[]> | undefined;

  constructor(readonly parts: ModuleParts) {}

  run(): Promise<Verdict[]> {
    return (this.running ??= tryAll(this.parts).finally(() => (this.running = undefined)));
  }
}

class SelfCheckWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-self-check",
    window: { title: "BATTLEZONES.selfCheck.title", icon: "fa-solid fa-stethoscope" },
    position: { width: 680, height: "auto", top: 40 },
    actions: { run: SelfCheckWindow.run, copy: SelfCheckWindow.copy },
  };

  static override PARTS: WindowParts = singlePart("self-check/window");

  private failed = 0;
  private differing = 0;
  private report = "";

  constructor(private readonly check: SelfCheck) {
    super(check.parts.client);
  }

  private static async run(this: SelfCheckWindow): Promise<void> {
    const running = this.check.run();
    this.refresh();
    const verdicts = await running;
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
      running: this.check.running !== undefined,
      report: this.report,
      failed: this.failed,
      differing: this.differing,
    };
  }
}

export function registerSelfCheck(parts: ModuleParts): void {
  const check = new SelfCheck(parts);
  // Foundry makes a menu's window itself, with no arguments.
  class SelfCheckMenu extends SelfCheckWindow {
    constructor() {
      super(check);
    }
  }
  game.settings.registerMenu(MODULE_ID, "selfCheck", {
    name: "BATTLEZONES.selfCheck.name",
    label: "BATTLEZONES.selfCheck.open",
    hint: "BATTLEZONES.selfCheck.hint",
    icon: "fa-solid fa-stethoscope",
    type: SelfCheckMenu,
    restricted: true,
  });
  Hooks.once("ready", () => game.user.isGM && inBackground(sweep()));
}
