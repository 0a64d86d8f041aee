import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { addLink, freeBox, setTrait, suggestedLinks, type AreaKind } from "../../presentation/gridless/drafting";
import { readLayout, type Area, type Layout } from "../../presentation/gridless/layout";
import { wordBareProblem } from "../../presentation/wording";
import { joins, LINK_TRAITS, METHODS, type Link } from "../../rules/gridless/board";
import { isTag } from "../dom";
import { notify, t } from "../module";
import { boardFrameOf, saveSetup, setupOf } from "../scenes";

type Edit = (layout: Layout, scene: Scene) => unknown;

let lastEdit: Promise<unknown> = Promise.resolve();

export const sceneAround = (element: Element): Scene | undefined =>
  game.scenes.get(element.closest<HTMLElement>("[data-scene]")?.dataset.scene ?? "");

export function saveLayout(scene: Scene, layout: Layout | undefined): ReturnType<typeof saveSetup> {
  return saveSetup(scene, { layouts: { ...setupOf(scene).layouts, gridless: layout } });
}

/** Edits wait their turn, since each starts from what the one before it saved. */
export function editLayout(scene: Scene | undefined, edit: Edit): Promise<unknown> {
  const run = async (): Promise<void> => {
    if (!scene) return;
    const read = readLayout(setupOf(scene).layouts.gridless);
    if (read.ok) edit(read.value, scene);
    const saved = read.ok ? await saveLayout(scene, read.value) : read;
    if (!saved.ok) notify("error", wordBareProblem(t, saved.error));
  };
  return (lastEdit = lastEdit.then(run, run));
}

const kindOf = ({ method }: Layout): AreaKind => (method === "landmarks" ? method : "zones");

export const areaIn = (layout: Layout, id: unknown): Area | undefined =>
  layout[kindOf(layout)].find((area) => area.id === id);

function forget(layout: Layout, id: string): void {
  const kind = kindOf(layout);
  layout[kind] = layout[kind].filter((area) => area.id !== id);
  layout.regions = layout.regions.filter((region) => region !== id);
  layout.links = layout.links.filter(({ between }) => !between.includes(id));
}

/** What a control says: its `data-` values, its own value, and that of each named field in its row. */
interface Said extends Record<"id" | "from" | "to" | "trait" | "value" | "names", string> {
  readonly on: boolean;
}

function readControl(control: HTMLElement): Said {
  const fields = control.closest("[data-row]")?.querySelectorAll<HTMLInputElement>("[name]") ?? [];
  const input = isTag(control, "input", "select") ? control : undefined;
  return {
    id: "",
    from: "",
    to: "",
    trait: "",
    names: "",
    ...Object.fromEntries([...fields].map(({ name, value }) => [name, value])),
    ...control.closest<HTMLElement>("[data-row]")?.dataset,
    ...control.dataset,
    value: input?.value.trim() ?? "",
    on: isTag(input, "input") && input.checked,
  };
}

const linkIn = ({ links }: Layout, { from, to }: Said): Link | undefined =>
  links.find((link) => joins(link, [from, to]));

const EDITS: Readonly<Record<string, (layout: Layout, said: Said, scene: Scene) => unknown>> = {
  method: (layout, { value }) => (layout.method = METHODS.find((method) => method === value) ?? layout.method),
  add(layout, { names }) {
    const kind = kindOf(layout);
    for (const name of names.split(",").map((part) => part.trim().slice(0, MAX_TEXT_LENGTH))) {
      if (name) layout[kind].push({ id: foundry.utils.randomID(), name, image: "", ...freeBox(kind, layout[kind]) });
    }
  },
  rename: (layout, { id, value }) => value && Object.assign(areaIn(layout, id) ?? {}, { name: value }),
  picture: (layout, { id, value }) => Object.assign(areaIn(layout, id) ?? {}, { image: value }),
  remove: (layout, { id }) => forget(layout, id),
  region: (layout, { id, on }) => (on ? (layout.regions = [...new Set([...layout.regions, id])]) : forget(layout, id)),
  allRegions: (layout, _said, scene) =>
    (layout.regions = [...new Set([...layout.regions, ...scene.regions.map(({ id }) => id ?? "")])]),
  link: (layout, { from, to }) => addLink(layout, [from, to]),
  linkAll: (layout, _said, scene) =>
    suggestedLinks(boardFrameOf({ scene, setup: setupOf(scene) })).forEach((pair) => addLink(layout, pair)),
  reverse: (layout, said) => linkIn(layout, said)?.between.reverse(),
  unlink: (layout, said) => (layout.links = layout.links.filter((link) => link !== linkIn(layout, said))),
  trait(layout, said) {
    const [link, trait] = [linkIn(layout, said), LINK_TRAITS.find((name) => name === said.trait)];
    if (link && trait) setTrait(link, trait, said.on);
  },
};

/** Makes the edit that a control's `data-edit` names. */
export function editBy(control: HTMLElement): Promise<unknown> {
  const said = readControl(control);
  return editLayout(sceneAround(control), (layout, scene) => EDITS[control.dataset.edit ?? ""]?.(layout, said, scene));
}

export function browseForPicture(control: HTMLElement): Promise<unknown> {
  const [scene, { id }] = [sceneAround(control), readControl(control)];
  const callback = (image: string): unknown =>
    editLayout(scene, (layout) => Object.assign(areaIn(layout, id) ?? {}, { image }));
  return new foundry.applications.apps.FilePicker.implementation({ type: "image", callback }).browse();
}
