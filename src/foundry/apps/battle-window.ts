import { commandSchema } from "../../authority/log";
import { fromJson } from "../../authority/records";
import { parse } from "../../engine/result";
import { isElement, isTag } from "../dom";
import { extensionsFor, type Extension, type Section } from "../extensions";
import { fightInView } from "../fights";
import { send } from "../hand";
import { inBackground, MODULE_ID, t, templatePath } from "../module";
import { onRefresh } from "../refresh";

const { ApplicationV2, DialogV2, HandlebarsApplicationMixin } = foundry.applications.api;

export type RenderContext = foundry.applications.api.ApplicationV2.RenderContext;
export type RenderOptions = foundry.applications.api.HandlebarsApplicationMixin.RenderOptions &
  foundry.applications.api.ApplicationV2.RenderOptions;
export type ClosingOptions = Partial<foundry.applications.api.ApplicationV2.ClosingOptions>;
export type WindowOptions = foundry.applications.api.ApplicationV2.DefaultOptions;
export type WindowParts = Record<string, foundry.applications.api.HandlebarsApplicationMixin.HandlebarsTemplatePart>;

const openWindows = new Set<BattleWindow>();
onRefresh(() => openWindows.forEach((window) => window.refresh()));

async function sendJson(json: string | undefined): Promise<void> {
  const fight = fightInView();
  const command = parse(commandSchema, fromJson(json), "command");
  if (fight && command.ok) await send(fight, command.value);
}

async function runHandler(name: string | undefined, target: HTMLElement): Promise<void> {
  for (const { handlers } of extensionsFor()) await handlers?.[name ?? ""]?.(target);
}

export function singlePart(template: string): WindowParts {
  return { body: { template: templatePath(template), scrollable: ["", ".bz-scroll"] } };
}

export async function renderSections(
  rules: string,
  ask: (extension: Extension) => Section | undefined,
): Promise<string> {
  const sections = extensionsFor(rules).flatMap((extension) => ask(extension) ?? []);
  const { renderTemplate } = foundry.applications.handlebars;
  return (
    await Promise.all(sections.map(({ template, data }) => renderTemplate(templatePath(template), { ...data })))
  ).join("");
}

export async function askToConfirm(question: string): Promise<boolean> {
  const content = `<p>${foundry.utils.escapeHTML(question)}</p>`;
  return (await DialogV2.confirm({ window: { title: t("title") }, content })) === true;
}

/**
 * What all of the module's windows share. Each is redrawn when anything changes, sends the command in a button's
 * `data-command` or a `data-menu` select's value, and keeps the keyboard's place by `data-focus` and open details by
 * `data-fold`.
 */
export abstract class BattleWindow extends HandlebarsApplicationMixin(ApplicationV2) {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: [MODULE_ID],
    actions: {
      // The second click of a double click lands on whatever the first one brought up.
      command: (event: PointerEvent, target: HTMLElement) =>
        event.detail > 1 ? undefined : sendJson(target.dataset.command),
      extension: (_event: PointerEvent, target: HTMLElement) => runHandler(target.dataset.do, target),
    },
  };

  private closing: Promise<unknown> = Promise.resolve();
  private focused: string | undefined;
  private readonly unfolded = new Map<string, boolean>();

  get isOpen(): boolean {
    return openWindows.has(this);
  }

  /** The data for the templates. */
  protected abstract prepare(): object | Promise<object>;

  /** Whether there is still anything for the window to show. */
  protected isWanted(): boolean {
    return true;
  }

  open(): void {
    openWindows.add(this);
    inBackground(this.closing.then(() => (this.isOpen ? this.render({ force: true }) : this)));
  }

  /** Closing is animated. The window counts as closed from the start, so that it can be opened again meanwhile. */
  override async close(options?: ClosingOptions): Promise<this> {
    openWindows.delete(this);
    this.closing = super.close(options);
    await this.closing;
    return this;
  }

  refresh(): void {
    inBackground(this.isWanted() ? this.render() : this.close());
  }

  protected override async _prepareContext(options: RenderOptions): Promise<RenderContext> {
    const context = { ...(await super._prepareContext(options)), ...(await this.prepare()) };
    const active = options.isFirstRender ? null : this.element.querySelector<HTMLElement>(".window-content :focus");
    this.focused = active ? (active.dataset.focus ?? "") : undefined;
    if (!options.isFirstRender) for (const fold of this.folds()) this.unfolded.set(fold.dataset.fold ?? "", fold.open);
    return context;
  }

  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onFirstRender(context, options);
    openWindows.add(this);
    this.element.addEventListener("change", ({ target }) => {
      if (isTag(target, "select") && "menu" in target.dataset) inBackground(sendJson(target.value));
      else if (isElement(target) && target.dataset.change) inBackground(this.onChange(target.dataset.change, target));
    });
    // Foundry would take these keys to cycle tokens and pause the game.
    this.element.addEventListener(
      "keydown",
      (event) => ["Tab", " ", "Enter"].includes(event.key) && event.stopPropagation(),
    );
  }

  protected onChange(name: string, target: HTMLElement): Promise<void> {
    return runHandler(name, target);
  }

  protected override async _onRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onRender(context, options);
    for (const fold of this.folds()) fold.open = this.unfolded.get(fold.dataset.fold ?? "") ?? fold.open;
    for (const extension of extensionsFor()) extension.onRender?.(this.element);
    if (this.focused !== undefined && !this.element.querySelector(".window-content :focus")) this.focusOn(this.focused);
  }

  private folds(): Iterable<HTMLDetailsElement> {
    return this.element.querySelectorAll<HTMLDetailsElement>("details[data-fold]");
  }

  /** Focuses the control with that `data-focus`, or else the one most likely to be wanted. */
  focusOn(key: string = ""): void {
    const controls = [
      ...this.element.querySelectorAll<HTMLElement>(".window-content :is(button, select, input):enabled"),
    ];
    const same = controls.find(({ dataset }) => key !== "" && dataset.focus === key);
    (same ?? controls.find((control) => control.closest("[data-main]")) ?? controls[0])?.focus();
  }
}
