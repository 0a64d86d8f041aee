import type { Condition } from "../../engine/vocabulary";
import type { ActionOption } from "../../presentation/action-menu";
import { EFFECT_TIME } from "../../presentation/board-view";
import { groupBy } from "../../presentation/group-by";
import type { Card } from "../../presentation/log-view";
import type { Health, Notice } from "../../presentation/presenter";
import { COLORS, fittedSize, type Effect, type Point, type Shape } from "../../presentation/shapes";
import type { Opened } from "../../screens/actions";
import type { Button, Part } from "../../screens/parts";
import type { Use } from "../../systems/adapter";
import { t, templatePath } from "./module";

// What the templates of chat cards and of the plugins' sections are given. A window types its own context.

/** For the partial `bz-option`: an option, with its target's portrait, place and HP. */
export interface PortraitOption extends ActionOption {
  readonly image?: string;
  readonly color?: string;
  readonly status?: string;
  readonly where?: string;
  readonly conditions?: readonly Condition[];
  readonly chance?: string;
  readonly health?: Health;
}

/** With `targets`, which is JSON, the button uses the item at once. `variant` tells apart items of one name. */
export interface ItemRow extends Partial<ActionOption> {
  readonly key: string;
  readonly name: string;
  readonly variant: string | undefined;
  readonly image: string | undefined;
  readonly uses: readonly Use[];
  readonly isExtra: boolean;
  /** How many more times its slots or uses allow it. */
  readonly left: string | undefined;
  readonly open: boolean;
  readonly targets: string | undefined;
}

export interface Contexts {
  "chat-card": Partial<Card> & {
    turn?: { name: string; image: string | undefined; color: string; round: string; conditions: Condition[] };
  };
  "notice-card": Notice & { uuid: string | undefined };
  "partials/screen": { opened: Opened; sceneId: string | null; parts: Part[] };
  "waiting-hits": { hits: { key: string; text: string; working: string; ticked: boolean }[] };
  "systems/health": Health & { unit: string | undefined; editable: boolean };
  "systems/items": {
    unit: string;
    /** The name of the unit that may be struck as it leaves. */
    mover: string | undefined;
    acting: boolean;
    measured: boolean;
    searchable: boolean;
    groups: { title: string; open: boolean; rows: ItemRow[] }[];
  };
  "systems/item-options": {
    unit: string;
    key: string;
    name: string;
    options: (PortraitOption & { way: string | false })[];
    strikes: boolean | undefined;
  };
}

/** A template with the context that it takes. */
export type Section = { [Name in keyof Contexts]: { template: Name; data: Contexts[Name] } }[keyof Contexts];

export const renderSection = ({ template, data }: Section): Promise<string> =>
  foundry.applications.handlebars.renderTemplate(templatePath(template), { ...data });

/**
 * Text as HTML that Foundry's enrichers leave alone. They search text nodes after entities are decoded, so escaping
 * is not enough: each character that could open a roll, link or embed gets a node of its own.
 */
export function inertHtml(text: string): string {
  return text.replace(/[&<>"'[@:]/g, (character) => `<span>&#${character.charCodeAt(0)};</span>`);
}

const escape = (text: string): string => Handlebars.escapeExpression(text);

// Shapes as SVG.

const svgPoints = (points: readonly Point[]): string =>
  points.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`).join(" ");

function svgMarkup(shape: Shape): string {
  if (shape.kind === "image")
    return `<image href="${escape(shape.src)}" x="${shape.x}" y="${shape.y}" width="${shape.width}" height="${shape.height}"/>`;
  if (shape.kind === "text") {
    const [{ x, y, text, color = COLORS.paper }, size] = [shape, fittedSize(shape)];
    return `<text x="${x}" y="${y}" font-size="${size}" fill="${escape(color)}" stroke-width="${size / 5}">${escape(text)}</text>`;
  }
  const { points, open, fill = "none", fillOpacity = 1, stroke = "none", strokeWidth = 1, strokeOpacity = 1 } = shape;
  const inside = `fill="${escape(fill)}" fill-opacity="${fillOpacity}"`;
  const edge = `stroke="${escape(stroke)}" stroke-width="${strokeWidth}" stroke-opacity="${strokeOpacity}"`;
  return `<polyline points="${svgPoints(open ? points : points.concat(points.slice(0, 2)))}" ${inside} ${edge}/>`;
}

/** As on the canvas, words lie above everything else. */
export const svgShapes = (shapes: readonly Shape[]): string[] =>
  [...shapes.filter(({ kind }) => kind !== "text"), ...shapes.filter(({ kind }) => kind === "text")].map(svgMarkup);

/** A place that a click chooses. */
export const svgPlace = ({ points, command }: { points: readonly Point[]; command: object }): string =>
  `<polygon points="${svgPoints(points)}" data-action="choose" data-command="${escape(JSON.stringify(command))}"/>`;

const markupOf = new WeakMap<Element, string>();

/** Fills an SVG group. The elements that stay the same, most of thousands, are left alone, and a press on one counts. */
export function drawMarkup(group: Element, wanted: readonly string[]): void {
  const spare = groupBy([...group.children].reverse(), (element) => markupOf.get(element));
  const kept = wanted.map((markup) => spare.get(markup)?.pop());
  for (const elements of spare.values()) for (const element of elements) element.remove();
  const scratch = group.cloneNode() as Element;
  scratch.innerHTML = wanted.filter((_, index) => !kept[index]).join("");
  let next = group.firstElementChild;
  wanted.forEach((markup, index) => {
    const element = kept[index] ?? scratch.firstElementChild;
    if (element === next) next = next?.nextElementSibling ?? null;
    else if (element) markupOf.set(group.insertBefore(element, next), markup);
  });
}

/** Draws an effect into an `svg`, and takes it away again when it has played. */
export function playEffect(svg: Element, { shapes, shift, delay, duration = EFFECT_TIME }: Effect): void {
  for (const shape of shapes) {
    if (shape.kind === "image") continue;
    const element = svg.ownerDocument.createElementNS("http://www.w3.org/2000/svg", shape.kind);
    if (shape.kind === "text") {
      element.textContent = shape.text;
      for (const axis of ["x", "y"] as const) element.setAttribute(axis, String(shape[axis]));
      Object.assign(element.style, { fill: shape.color, fontSize: `${fittedSize(shape)}px` });
    } else {
      const { points, open, fill = "none", stroke = "none", strokeWidth = 1, strokeOpacity = 1 } = shape;
      element.setAttribute("d", `M${svgPoints(points)}${open ? "" : "Z"}`);
      Object.assign(element.style, { fill, stroke, strokeWidth, strokeOpacity });
    }
    element.style.opacity = "0";
    const frames = { opacity: [1, 1, 1, 0], translate: ["0 0", `${shift.x}px ${shift.y}px`] };
    svg.appendChild(element).animate(frames, { delay, duration }).onfinish = () => element.remove();
  }
}

const PARTIALS = [
  "action",
  "actions",
  "alerts",
  "chase-track",
  "chips",
  "conditions",
  "control",
  "gm-tools",
  "ground-map",
  "idle",
  "input",
  "map",
  "odds",
  "option",
  "options",
  "ticks",
  "part",
  "prompt",
  "queue",
  "report",
  "screen",
  "stat",
  "tool",
  "toolbar",
  "unit-head",
];

/** Registers the helpers, and each partial as `bz-NAME`. */
export async function prepareTemplates(): Promise<void> {
  Handlebars.registerHelper({
    // A key made by `concat` is an object.
    bzText: (key: unknown, { hash }: Handlebars.HelperOptions) => t(String(key), hash),
    bzJson: (value: unknown) => JSON.stringify(value),
    bzInert: (text: string) => new Handlebars.SafeString(inertHtml(text)),
    // A partial would indent each line of it.
    bzLines: (text: string) => new Handlebars.SafeString(Handlebars.escapeExpression(text).replaceAll("\n", "&#10;")),
    bzHas: (chosen: string | readonly string[], value: string) =>
      Array.isArray(chosen) ? chosen.includes(value) : chosen === value,
    bzPicture({ picture }: Required<Button>) {
      const { size, shapes } = picture();
      return { size, markup: svgShapes(shapes).join("") };
    },
    // A template's loop costs several times as much, and this list can hold every unit.
    bzOptions: (options: readonly { id: string; name: string }[], chosen: string) =>
      options
        .map(
          ({ id, name }) => `<option value="${escape(id)}"${id === chosen ? " selected" : ""}>${escape(name)}</option>`,
        )
        .join(""),
    bzAnyPressed: (entries: readonly { pressed?: boolean }[]) => entries.some(({ pressed }) => pressed),
    bzPips: ({ filled, total }: { filled: number; total: number }) =>
      Array.from({ length: total > 12 ? 0 : total }, (_, index) => index < filled),
  });
  await foundry.applications.handlebars.loadTemplates(
    Object.fromEntries(PARTIALS.map((name) => [`bz-${name}`, templatePath(`partials/${name}`)])),
  );
}
