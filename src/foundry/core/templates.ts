import type { Button } from "../../screens/parts";
import { inertHtml } from "./html";
import { t, templatePath } from "./module";
import { svgShapes } from "./svg";

const PARTIALS = [
  "action",
  "actions",
  "alerts",
  "chase-track",
  "chips",
  "control",
  "gm-tools",
  "ground-map",
  "idle",
  "input",
  "map",
  "option",
  "options",
  "part",
  "prompt",
  "queue",
  "report",
  "screen",
  "shape",
  "stat",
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
    bzHas: (chosen: string | readonly string[], value: string) => [chosen].flat().includes(value),
    bzPicture({ picture }: Required<Button>) {
      const { size, shapes } = picture();
      return { size, shapes: svgShapes(shapes) };
    },
    bzAnyPressed: (entries: readonly { pressed?: boolean }[]) => entries.some(({ pressed }) => pressed),
    bzPips: ({ filled, total }: { filled: number; total: number }) =>
      Array.from({ length: total > 12 ? 0 : total }, (_, index) => index < filled),
  });
  await foundry.applications.handlebars.loadTemplates(
    Object.fromEntries(PARTIALS.map((name) => [`bz-${name}`, templatePath(`partials/${name}`)])),
  );
}
