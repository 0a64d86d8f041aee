import type { Problem } from "../../engine/problems";
import { wordBareProblem, wordProblem } from "../../presentation/wording";
import {
  BattleWindow,
  singlePart,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "../apps/battle-window";
import { Morpher } from "../apps/morph";
import { perspectiveOf } from "../combat/fight";
import { isTag } from "../core/dom";
import { inBackground, t, templatePath } from "../core/module";
import type { Client } from "../ui/client";

/** What has been typed and ticked, in all of a window's forms. */
export interface Entries {
  text(name: string): string;
  all(name: string): string[];
  has(name: string): boolean;
  /** Null when left empty. */
  number(name: string): number | null;
}

type Reaction = Promise<Problem | undefined> | undefined;

/** Shown by the templates `ground/NAME` and, within that one's `[data-live]`, `ground/NAME-live`. */
export interface Form {
  readonly name: string;
  readonly width?: number;
  isWanted(): boolean;
  fields(): object;
  live?(entries: Entries): object;
  /** `action` is the pressed button's value. Resolves to why not, or to what becomes of the window. */
  submit(entries: Entries, action: string): Promise<Problem | "close" | "redraw" | "stay">;
  onInput?(event: Event): Reaction;
  onClick?(event: MouseEvent): Reaction;
}

const render = (name: string, data: object): Promise<string> =>
  foundry.applications.handlebars.renderTemplate(templatePath(`ground/${name}`), { ...data });

/** Only its live part follows the battle, so that other people's moves never disturb what is being typed. */
class FormWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = { classes: ["battle-zones-form"], window: { resizable: true } };
  static override PARTS: WindowParts = singlePart("ground/form");

  private readonly liveMorpher = new Morpher();
  private isBusy = false;

  constructor(
    client: Client,
    readonly spec: Form,
  ) {
    super(client, {
      window: { title: `BATTLEZONES.ground.form.title.${spec.name}`, icon: "fa-solid fa-table-cells" },
      position: { width: spec.width ?? 420, height: "auto", top: 40 },
    });
  }

  protected async prepare(): Promise<object> {
    return { body: await render(this.spec.name, this.spec.fields()) };
  }

  override refresh(): void {
    inBackground(this.spec.isWanted() ? this.showLive() : this.close());
  }

  private entries(): Entries {
    const forms = [...this.element.querySelectorAll("form")].map((form) => new FormData(form));
    const all = (name: string): string[] => forms.flatMap((form) => form.getAll(name).map((value) => String(value)));
    const text = (name: string): string => all(name)[0]?.trim() ?? "";
    return {
      all,
      text,
      has: (name) => all(name).length > 0,
      number: (name) => (text(name) ? Number(text(name)) : null),
    };
  }

  private async showLive(): Promise<void> {
    const live = this.rendered ? this.element.querySelector("[data-live]") : null;
    if (!live || !this.spec.live) return;
    const html = await render(`${this.spec.name}-live`, this.spec.live(this.entries()));
    const fresh = Object.assign(live.ownerDocument.createElement("div"), { innerHTML: html });
    const focused = live.querySelector<HTMLElement>(":focus");
    // The live part is rendered from what its own fields hold, so only the one being typed in can be ahead of it.
    this.liveMorpher.morph(live, fresh, (field) => field === focused && !isTag(field, "select"));
    if (focused && !focused.isConnected) this.focusOn(focused.dataset.focus);
  }

  private showProblem(problem: Problem | undefined): void {
    const alert = this.element.querySelector("[role=alert]");
    if (alert) alert.textContent = problem ? this.wordProblem(problem) : "";
  }

  private wordProblem(problem: Problem): string {
    const fight = this.client.combats.fightInView();
    return fight ? wordProblem(perspectiveOf(fight), problem) : wordBareProblem(t, problem);
  }

  private async follow(reaction: Reaction): Promise<void> {
    const problem = await reaction;
    if (this.rendered) this.showProblem(problem);
    await this.showLive();
  }

  private async clear(): Promise<void> {
    this.edits.forgetAll();
    await this.render();
  }

  private async onSubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      const outcome = await this.spec.submit(this.entries(), event.submitter?.getAttribute("value") ?? "");
      if (!this.rendered) return;
      this.showProblem(typeof outcome === "string" ? undefined : outcome);
      if (outcome === "close") await this.close();
      else if (outcome === "redraw") await this.clear();
      else await this.showLive();
    } finally {
      this.isBusy = false;
    }
  }

  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onFirstRender(context, options);
    this.element.addEventListener("input", (event) => inBackground(this.follow(this.spec.onInput?.(event))));
    this.element.addEventListener("click", (event) => {
      const reaction = this.spec.onClick?.(event);
      if (reaction) inBackground(this.follow(reaction));
    });
    this.element.addEventListener("submit", (event) => inBackground(this.onSubmit(event)));
  }

  protected override async _onRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onRender(context, options);

    this.element.querySelector<HTMLElement>("[data-first]")?.focus();
    // Once the render is over, and the window counts as rendered.
    setTimeout(() => this.refresh());
  }
}

/** Takes the place of an open form of the same name. */
export function openForm(client: Client, form: Form): void {
  for (const window of client.windows.opened) {
    if (window instanceof FormWindow && window.spec.name === form.name) inBackground(window.close());
  }
  new FormWindow(client, form).open();
}
