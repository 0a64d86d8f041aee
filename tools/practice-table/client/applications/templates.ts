import Handlebars from "handlebars";
import { asData, isData, type Data } from "../../shared/data";
import { markup } from "../../shared/html";
import { i18n } from "../i18n";
import { session } from "../session";

type Template = ReturnType<typeof Handlebars.compile>;
const templates = new Map<string, Promise<Template>>();

/** Every loaded template is also a partial, under its path or the given name. */
export async function getTemplate(path: string, name = path): Promise<Template> {
  const loading =
    templates.get(path) ??
    session()
      .host.read(path)
      .then((source) => Handlebars.compile(source));
  templates.set(path, loading);
  const template = await loading;
  Handlebars.registerPartial(name, template);
  return template;
}

export function loadTemplates(paths: string[] | Record<string, string>): Promise<Template[]> {
  const named = Array.isArray(paths) ? paths.map((path) => [path, path] as const) : Object.entries(paths);
  return Promise.all(named.map(([name, path]) => getTemplate(path, name)));
}

export async function renderTemplate(path: string, data: unknown = {}): Promise<string> {
  return (await getTemplate(path))(data, { allowProtoMethodsByDefault: true, allowProtoPropertiesByDefault: true });
}

interface Call {
  hash: Data;
}

function selectOptions(choices: unknown, { hash }: Call): Handlebars.SafeString {
  const selected = (hash.selected instanceof Set ? [...hash.selected] : [hash.selected].flat()).map(String);
  const options = Object.entries(Object(choices)).map(([key, choice]) => {
    const fields = isData(choice) ? choice : { label: choice };
    const value = hash.valueAttr ? fields[String(hash.valueAttr)] : Array.isArray(choices) ? fields.value : key;
    return {
      value: String(value ?? key),
      label: String(fields[String(hash.labelAttr ?? "label")]),
      off: !!fields.disabled,
    };
  });
  if (typeof hash.blank === "string") options.unshift({ value: "", label: hash.blank, off: false });
  const tags = options.map(
    ({ value, label, off }) => markup`<option value="${value}" ${selected.includes(value) && "selected"}
      ${off && "disabled"}>${hash.localize ? i18n.localize(label) : label}</option>`,
  );
  return new Handlebars.SafeString(markup`${tags}`.text);
}

export function registerHelpers(): void {
  Handlebars.registerHelper({
    selectOptions,
    localize: (key: unknown, { hash }: Call) =>
      Object.keys(hash).length ? i18n.format(String(key), hash) : i18n.localize(String(key)),
    checked: (value: unknown) => (value ? "checked" : ""),
    disabled: (value: unknown) => (value ? "disabled" : ""),
    // As in Foundry, the result is not escaped.
    concat: (...values: unknown[]) => new Handlebars.SafeString(values.slice(0, -1).join("")),
    ifThen: (test: unknown, yes: unknown, no: unknown) => (test ? yes : no),
    object: ({ hash }: Call) => asData(hash),
    numberFormat: (value: unknown, { hash }: Call) =>
      (hash.sign && Number(value) >= 0 ? "+" : "") + Number(value).toFixed(Number(hash.decimals ?? 0)),
    eq: (a: unknown, b: unknown) => a === b,
    ne: (a: unknown, b: unknown) => a !== b,
    lt: (a: number, b: number) => a < b,
    gt: (a: number, b: number) => a > b,
    lte: (a: number, b: number) => a <= b,
    gte: (a: number, b: number) => a >= b,
    not: (value: unknown) => !value,
    and: (...values: unknown[]) => values.slice(0, -1).every(Boolean),
    or: (...values: unknown[]) => values.slice(0, -1).some(Boolean),
  });
}
