import { asData, type Data } from "../../shared/data";
import { Markup, markup } from "../../shared/html";
import { cleanHTML } from "../dom";
import { i18n } from "../i18n";
import { bench, hasDOM } from "../session";
import { FormDataExtended } from "./form-data";
import { Panel } from "./panel";

interface Button {
  action: string;
  label: string;
  icon?: string;
  default?: boolean;
  callback?(event: Event, button: HTMLButtonElement, dialog: DialogV2): unknown;
}

interface DialogOptions extends Data {
  content?: string | HTMLElement;
  buttons?: Button[];
  modal?: boolean;
  rejectClose?: boolean;
  render?(event: Event, dialog: DialogV2): unknown;
  close?(event: Event, dialog: DialogV2): unknown;
  submit?(result: unknown, dialog: DialogV2): unknown;
}

export class DialogV2 extends Panel {
  static override DEFAULT_OPTIONS = { id: "dialog-{id}", tag: "dialog", classes: ["dialog"] };
  readonly #config: DialogOptions;

  constructor(config: DialogOptions) {
    super(config);
    if (!config.buttons?.length) throw new Error("You must define at least one entry in options.buttons.");
    this.#config = config;
  }

  /** Resolves with the pressed button's result, or null when dismissed. With no DOM, a test's queued answer. */
  static async wait(config: DialogOptions): Promise<unknown> {
    if (!hasDOM) return bench.dialogAnswers.shift() ?? null;
    return new Promise((resolve, reject) => {
      const submit = async (result: unknown, dialog: DialogV2): Promise<void> => {
        await config.submit?.(result, dialog);
        resolve(result);
      };
      const close = (event: Event, dialog: DialogV2): void => {
        const result = config.close?.(event, dialog);
        if (config.rejectClose) reject(new Error("The dialog was dismissed without a choice."));
        else resolve(result ?? null);
      };
      new this({ ...config, submit, close }).render({ force: true }).catch(reject);
    });
  }

  static confirm({ yes, no, buttons = [], ...config }: DialogOptions = {}): Promise<unknown> {
    const answers = [
      { action: "yes", label: "Yes", icon: "fa-solid fa-check", callback: () => true, ...asData(yes) },
      { action: "no", label: "No", icon: "fa-solid fa-xmark", default: true, callback: () => false, ...asData(no) },
    ];
    return this.wait({ position: { width: 400 }, ...config, buttons: [...answers, ...buttons] });
  }

  static prompt({ ok, buttons = [], ...config }: DialogOptions = {}): Promise<unknown> {
    const button = { action: "ok", label: "Confirm", icon: "fa-solid fa-check", default: true, ...asData(ok) };
    return this.wait({ position: { width: 400 }, ...config, buttons: [button, ...buttons] });
  }

  static input({ ok, ...config }: DialogOptions = {}): Promise<unknown> {
    const callback = (_: Event, { form }: HTMLButtonElement): unknown => form && new FormDataExtended(form).object;
    return this.prompt({ ...config, ok: { callback, ...asData(ok) } });
  }

  override _markup(): Markup {
    const { content = "", buttons = [] } = this.#config;
    const body = new Markup(typeof content === "string" ? cleanHTML(content) : content.innerHTML);
    const footer = buttons.map(
      (button) => markup`<button type="submit" data-action="${button.action}" ${button.default && "autofocus"}>
        ${button.icon && markup`<i class="${button.icon}" aria-hidden="true"></i>`}${i18n.localize(button.label)}</button>`,
    );
    return markup`<form class="dialog-form standard-form" autocomplete="off">
      <div class="dialog-content standard-form">${body}</div><div class="form-footer">${footer}</div></form>`;
  }

  override async _onRender(): Promise<void> {
    const { element } = this;
    if (!element) return;
    element.setAttribute("open", "");
    this.setPosition({ left: undefined, top: undefined });
    element.querySelector<HTMLElement>("[autofocus]")?.focus();
    element.querySelector("form")?.addEventListener("submit", (event) => void this.#answer(event));
    this.#config.render?.(new Event("render"), this);
  }

  async #answer(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const target = event.submitter;
    const button = this.#config.buttons?.find(({ action }) => action === target?.dataset.action);
    if (!button || !(target instanceof HTMLButtonElement)) return;
    const result = (await button.callback?.(event, target, this)) ?? button.action;
    await this.#config.submit?.(result, this);
    await this.close();
  }

  override _onClose(): void {
    this.#config.close?.(new Event("close"), this);
  }
}
