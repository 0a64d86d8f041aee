import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "../apps/battle-window";
import { inBackground, MODULE_ID, notify, pause, t, templatePath } from "../module";
import type { Findings } from "./behaviours";
import { createScratch, sweep, type Scratch } from "./scratch";

const LONGEST_TRIAL = 20_000;

interface Verdict {
  readonly name: string;
  readonly outcome: "passed" | "failed" | "untried";
  /** The error, or the numbers of the facts that were false. */
  readonly detail?: string;
}

async function judge(name: string, trial: () => Findings | Promise<Findings>): Promise<Verdict> {
  try {
    const overdue = pause(LONGEST_TRIAL).then(() => Promise.reject(t("selfCheck.overdue")));
    const findings = await Promise.race([(async () => trial())(), overdue]);
    const detail = findings?.flatMap((holds, index) => (holds ? [] : `#${index + 1}`)).join(" ") ?? "";
    return { name, detail, outcome: !findings ? "untried" : detail ? "failed" : "passed" };
  } catch (error) {
    return { name, detail: String(error), outcome: "failed" };
  }
}

async function tryAll(): Promise<Verdict[]> {
  const { BEHAVIOURS } = await import("./behaviours");
  const made: { scratch?: Scratch } = {};
  const verdicts = [await judge("scratch", async () => [(made.scratch = await createScratch())])];
  const { scratch } = made;
  for (const [name, trial] of Object.entries(BEHAVIOURS))
    verdicts.push(await judge(name, () => scratch && trial(scratch)));
  return [...verdicts, await judge("cleanUp", async () => [await sweep()])];
}

/** One run at a time, since each deletes every scratch document. */
let running: Promise<Verdict[]> | undefined;

class SelfCheckWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-self-check",
    window: { title: "BATTLEZONES.selfCheck.title", icon: "fa-solid fa-stethoscope" },
    position: { width: 680, height: "auto", top: 40 },
    actions: { run: SelfCheckWindow.run, copy: SelfCheckWindow.copy },
  };

  static override PARTS: WindowParts = singlePart("self-check/window");

  private failed = 0;
  private report = "";

  private static async run(this: SelfCheckWindow): Promise<void> {
    running ??= tryAll()
      .catch((error: unknown): Verdict[] => [{ name: "scripts", outcome: "failed", detail: String(error) }])
      .finally(() => (running = undefined));
    this.refresh();
    const verdicts = await running;
    this.failed = verdicts.filter(({ outcome }) => outcome === "failed").length;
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
    return { running: running !== undefined, report: this.report, failed: this.failed };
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
