import { deepClone, type Data } from "../../shared/data";
import type { ApplicationV2 } from "./application";
import type { RenderOptions } from "./options";
import { loadTemplates, renderTemplate } from "./templates";

interface Part {
  template: string;
  templates?: string[];
  scrollable?: string[];
  classes?: string[];
  root?: boolean;
}

/** Focus survives only on an element with an id or a name, and scrolling only where the part asks for it. */
function keepingState(prior: HTMLElement, next: HTMLElement, { scrollable = [] }: Part, swap: () => void): void {
  const focused = prior.querySelector(":focus");
  const key = ["id", "name"].find((attribute) => focused?.getAttribute(attribute));
  const within = (root: HTMLElement, selector: string): Element | null =>
    selector ? root.querySelector(selector) : root;
  const offsets = scrollable.map((selector) => [selector, within(prior, selector)?.scrollTop ?? 0] as const);
  swap();
  if (key) next.querySelector<HTMLElement>(`[${key}=${JSON.stringify(focused?.getAttribute(key))}]`)?.focus();
  for (const [selector, scrollTop] of offsets) Object.assign(within(next, selector) ?? {}, { scrollTop });
}

export function HandlebarsApplicationMixin(Base: typeof ApplicationV2): typeof ApplicationV2 {
  return class HandlebarsApplication extends Base {
    static PARTS: Record<string, Part> = {};
    #descriptors: Record<string, Part> = {};

    readonly parts: Record<string, HTMLElement> = {};

    _configureRenderParts(_options: RenderOptions): Record<string, Part> {
      return deepClone(Reflect.get(this.constructor, "PARTS"));
    }

    override _configureRenderOptions(options: RenderOptions): void {
      super._configureRenderOptions(options);
      this.#descriptors = this._configureRenderParts(options);
      options.parts ??= Object.keys(this.#descriptors);
    }

    async _preparePartContext(name: string, context: Data, _options: RenderOptions): Promise<Data> {
      return Object.assign(context, { partId: `${this.id}-${name}` });
    }

    _attachPartListeners(_name: string, _element: HTMLElement, _options: RenderOptions): void {}

    override async _renderHTML(context: Data, options: RenderOptions): Promise<unknown> {
      const fresh: Record<string, HTMLElement> = {};
      for (const name of options.parts ?? []) {
        const part = this.#descriptors[name];
        if (!part) throw new Error(`Part "${name}" is not a supported template part for ${this.constructor.name}.`);
        await loadTemplates(part.templates ?? []);
        const holder = (this.element?.ownerDocument ?? document).createElement("div");
        holder.innerHTML = await renderTemplate(part.template, await this._preparePartContext(name, context, options));
        const element = part.root ? holder : holder.children.length === 1 && holder.querySelector<HTMLElement>("*");
        if (!element) throw new Error(`Template part "${name}" must render a single HTML element.`);
        element.dataset.applicationPart = name;
        element.classList.add(...(part.classes ?? []));
        fresh[name] = element;
      }
      return fresh;
    }

    override _replaceHTML(result: Record<string, HTMLElement>, content: HTMLElement, options: RenderOptions): void {
      for (const [name, element] of Object.entries(result)) {
        const part = this.#descriptors[name] ?? { template: "" };
        const prior = content.querySelector<HTMLElement>(`[data-application-part="${name}"]`);
        if (part.root) keepingState(content, content, part, () => content.replaceChildren(...element.childNodes));
        else if (prior) keepingState(prior, element, part, () => prior.replaceWith(element));
        else content.append(element);
        this.parts[name] = part.root ? content : element;
        this._attachPartListeners(name, this.parts[name], options);
      }
    }
  };
}
