import { asData, deepClone, type Data } from "../../shared/data";
import { closest } from "../dom";
import { habits } from "../habits";
import { Hooks } from "../hooks";
import { i18n } from "../i18n";
import { hasDOM, session } from "../session";
import { strict } from "../strict";
import { FormDataExtended } from "./form-data";
import { buildFrame, makeDraggable, openOwnWindow, place, raise } from "./frame";
import { BASE_OPTIONS, lineage, mergeOptions, type Configuration, type Position, type RenderOptions } from "./options";

export const instances = new Map<string, ApplicationV2>();

const STATES = { ERROR: -3, CLOSING: -2, CLOSED: -1, NONE: 0, RENDERING: 1, RENDERED: 2 };
let lastId = 0;

export class ApplicationV2 {
  static DEFAULT_OPTIONS: Data = {};
  static readonly RENDER_STATES = STATES;
  readonly options: Configuration;
  readonly position: Position;
  #element: HTMLElement | null = null;
  #ownWindow: HTMLIFrameElement | undefined;
  #state = STATES.NONE;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: Data = {}) {
    this.options = Object.freeze(this._initializeApplicationOptions(options));
    this.position = { ...this.options.position };
  }

  _initializeApplicationOptions(given: Data): Configuration {
    const options = { ...deepClone(BASE_OPTIONS), uniqueId: String(++lastId) };
    for (const Class of lineage(this.constructor).reverse()) {
      mergeOptions(options, asData(Object.getOwnPropertyDescriptor(Class, "DEFAULT_OPTIONS")?.value));
    }
    mergeOptions(options, given);
    return options;
  }

  get id(): string {
    return this.options.id.replace("{id}", this.options.uniqueId);
  }

  get title(): string {
    return i18n.localize(this.options.window.title);
  }

  get element(): HTMLElement | null {
    return this.#element;
  }

  get form(): HTMLFormElement | null {
    return this.#element?.closest("form") ?? null;
  }

  get state(): number {
    return this.#state;
  }

  /** False during a render, as in Foundry. */
  get rendered(): boolean {
    return this.#state === STATES.RENDERED;
  }

  get minimized(): boolean {
    return !!this.#element?.classList.contains("minimized");
  }

  async render(options: RenderOptions | boolean = {}): Promise<this> {
    const given = typeof options === "boolean" ? { force: options } : { ...options };
    if (hasDOM) await this.#inTurn(() => this.#render(given));
    return this;
  }

  /** Closing is animated, and a render that is asked for meanwhile waits behind it. */
  async close(options: Data = {}): Promise<this> {
    await this.#inTurn(async () => {
      if (!this.#element) return;
      await this._preClose(options);
      this.#state = STATES.CLOSING;
      if (options.animate !== false && this.options.window.frame) {
        this.#element.classList.add("closing");
        await new Promise((resume) => setTimeout(resume, habits.closingTime));
      }
      this.#element.remove();
      this.#ownWindow?.remove();
      this.#ownWindow = undefined;
      this.#element = null;
      this.#state = STATES.CLOSED;
      instances.delete(this.id);
      this._onClose(options);
      this.#announce("close");
    });
    return this;
  }

  /** Version 14 only. What is rendered there belongs to that window, and is no instance of this one's classes. */
  get detachWindow(): (() => Promise<this>) | undefined {
    if (session().generation < 14) return undefined;
    return () => {
      if (this.#element) this.#ownWindow ??= openOwnWindow(this.#element);
      return this.render();
    };
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  #announce(event: string, ...args: unknown[]): void {
    for (const { name } of lineage(this.constructor)) if (name) Hooks.callAll(event + name, this, ...args);
  }

  async #render(options: RenderOptions): Promise<void> {
    options.isFirstRender = !this.#element;
    if ((options.isFirstRender && !options.force) || this._canRender(options) === false) return;
    this._configureRenderOptions(options);
    const context = await this._prepareContext(options);
    await this._preRender(context, options);
    this.#state = STATES.RENDERING;
    const element = this.#element ?? this.#buildElement();
    try {
      this.#element = element;
      const result = await this._renderHTML(context, options);
      this._replaceHTML(result, element.querySelector(":scope > .window-content") ?? element, options);
    } catch (error) {
      this.#state = STATES.ERROR;
      if (options.isFirstRender) this.#element = null;
      throw error;
    }
    const heading = element.querySelector(".window-title");
    if (heading && options.window?.title !== undefined) heading.textContent = options.window.title;
    if (options.isFirstRender) this._insertElement(element);
    instances.set(this.id, this);
    this.#state = STATES.RENDERED;
    this.setPosition(options.position);
    if (options.force) void this.maximize().then(() => this.bringToFront());
    if (options.isFirstRender) await this._onFirstRender(context, options);
    await this._onRender(context, options);
    this.#announce("render", element, context, options);
  }

  #buildElement(): HTMLElement {
    const element = buildFrame(this.id, this.options);
    element.addEventListener("click", (event) => {
      const target = closest(event.target, "[data-action]");
      if (!target) return;
      if (target.dataset.action === "close") return void this.close();
      if (target.dataset.action === "detach") return void this.detachWindow?.();
      const action = this.options.actions[target.dataset.action ?? ""];
      if (action) (typeof action === "function" ? action : action.handler).call(this, event, target);
      else this._onClickAction(event, target);
    });
    element.querySelector(".window-header")?.addEventListener("dblclick", ({ target }) => {
      if (!closest(target, "button")) void (this.minimized ? this.maximize() : this.minimize());
    });
    if (element instanceof HTMLFormElement) {
      element.addEventListener("submit", (event) => void this._onSubmitForm(this.options.form, event));
      element.addEventListener("change", (event) => this._onChangeForm(this.options.form, event));
    }
    if (this.options.window.frame) makeDraggable(element, this.position, (position) => this.setPosition(position));
    return element;
  }

  setPosition(position: Position = {}): Position {
    if (!this.options.window.positioned) return this.position;
    Object.assign(this.position, position);
    if (this.#element && !this.#ownWindow) place(this.#element, this.position);
    this._onPosition(this.position);
    return this.position;
  }

  bringToFront(): void {
    if (this.#element && this.options.window.frame) raise(this.#element);
  }

  async minimize(): Promise<void> {
    this.#element?.classList.add("minimized");
  }

  async maximize(): Promise<void> {
    this.#element?.classList.remove("minimized");
  }

  async submit(): Promise<unknown> {
    const { form } = this;
    if (!form || !this.options.form.handler) throw new Error(`${this.constructor.name} has no top-level form.`);
    return this.options.form.handler.call(this, new Event("submit"), form, new FormDataExtended(form));
  }

  async _onSubmitForm({ handler, closeOnSubmit }: Configuration["form"], event: Event): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    if (form instanceof HTMLFormElement) await handler?.call(this, event, form, new FormDataExtended(form));
    if (closeOnSubmit) await this.close({ submitted: true });
  }

  _onChangeForm(config: Configuration["form"], event: Event): void {
    if (config.submitOnChange) void this._onSubmitForm(config, event);
  }

  /** The title is set on the first render only, unless a later one passes `window.title`. */
  _configureRenderOptions(options: RenderOptions): void {
    if (options.isFirstRender) options.window = { title: this.title, ...options.window };
  }

  _insertElement(element: HTMLElement): void {
    const existing = document.getElementById(element.id);
    if (existing) existing.replaceWith(element);
    else document.body.append(element);
  }

  async _prepareContext(_options: RenderOptions): Promise<Data> {
    return {};
  }

  async _renderHTML(_context: Data, _options: RenderOptions): Promise<unknown> {
    throw new Error(`${this.constructor.name} is not renderable: it lacks _renderHTML and _replaceHTML.`);
  }

  _canRender(_options: RenderOptions): boolean | undefined {
    return undefined;
  }

  _replaceHTML(_result: unknown, _content: HTMLElement, _options: RenderOptions): void {}
  async _preRender(_context: Data, _options: RenderOptions): Promise<void> {}
  async _onFirstRender(_context: Data, _options: RenderOptions): Promise<void> {}
  async _onRender(_context: Data, _options: RenderOptions): Promise<void> {}
  async _preClose(_options: Data): Promise<void> {}
  _onClose(_options: Data): void {}
  _onPosition(_position: Position): void {}
  _onClickAction(_event: MouseEvent, _target: HTMLElement): void {}
}
strict("ApplicationV2", ApplicationV2.prototype);
