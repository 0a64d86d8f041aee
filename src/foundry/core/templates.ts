import type { Unit } from "../../engine/battle";
import { inertHtml } from "./html";
import { t, templatePath } from "./module";

const PARTIALS = [
  "actions",
  "control",
  "field",
  "figure",
  "gm-tools",
  "idle",
  "log",
  "queue",
  "shape",
  "toolbar",
  "unit-head",
];

/** A GM's list holds every unit, and an `each` block of that length is the slowest part of the panel. */
function unitOptions(units: readonly Unit[], selected: string): Handlebars.SafeString {
  const { escapeExpression: escape } = Handlebars;
  const option = ({ id, name }: Unit): string =>
    `<option value="${escape(id)}"${id === selected ? " selected" : ""}>${escape(name)}</option>`;
  return new Handlebars.SafeString(units.map(option).join(""));
}

/** Registers the helpers, and each partial as `bz-NAME`. */
export async function prepareTemplates(): Promise<void> {
  Handlebars.registerHelper({
    bzText: (key: string, { hash }: Handlebars.HelperOptions) => t(key, hash),
    bzJson: (value: unknown) => JSON.stringify(value),
    bzInert: (text: string) => new Handlebars.SafeString(inertHtml(text)),
    bzUnitOptions: unitOptions,
    bzAnyPressed: (entries: readonly { pressed?: boolean }[]) => entries.some(({ pressed }) => pressed),
    bzPips: ({ filled, total }: { filled: number; total: number }) =>
      Array.from({ length: total > 12 ? 0 : total }, (_, index) => index < filled),
  });
  await foundry.applications.handlebars.loadTemplates(
    Object.fromEntries(PARTIALS.map((name) => [`bz-${name}`, templatePath(`partials/${name}`)])),
  );
}
