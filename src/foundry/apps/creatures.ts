import { refuse, type Problem } from "../../engine/result";
import type { Action } from "../../screens/actions";
import { button, numberField, row, section, textField } from "../../screens/parts";
import { defineScreen, onDemand } from "../../screens/screen";
import { startEntries, type Opening } from "../../screens/start";
import { isTag } from "../core/dom";
import { inBackground, logWarning } from "../core/module";
import { sceneAround } from "../scene/setup";
import type { Client } from "../ui/client";
import { windowFor } from "./screen-window";

// The creatures that the GM adds to Start a fight, from the world's actors and from compendiums.

declare module "../../engine/result" {
  interface Problems {
    creatures: { code: "noCreature" | "oneOfAKind"; name: string } | { code: "notAnActor" };
  }
}

const MAX_COUNT = 50;
const MAX_SUGGESTIONS = 20;

/** A `count` of 0 is a field left empty, which means one. */
type Creature = Opening["creatures"][number];
type Entry = { uuid: string; name: string; label: string };

const actorPacks = (): typeof game.packs.contents =>
  game.packs.filter(({ documentName, visible }) => documentName === "Actor" && visible);

/** The world's actors come first. A compendium's index has little more than the names. */
const catalogue = (): Entry[] => [
  ...game.actors.map(({ uuid, name }) => ({ uuid, name, label: name })),
  ...actorPacks().flatMap(({ index, title }) =>
    index.map(({ uuid, name = "" }) => ({ uuid, name, label: `${name} (${title})` })),
  ),
];

/** The entries whose label holds the text, and the one that it names in full. */
function search(typed: string): { matches: Entry[]; named?: Entry } {
  const text = typed.trim().toLowerCase();
  const matches = catalogue().filter(({ label }) => label.toLowerCase().includes(text));
  return { matches, named: matches.find(({ name, label }) => [name, label].some((is) => is.toLowerCase() === text)) };
}

// There is always an empty row to type in, and no Add button, so that Begin cannot miss what was typed.
defineScreen({ name: "host.start", scope: "scene", draft: startEntries }, ({ t }, { creatures = [] }, { redraft }) => {
  const shown = creatures.at(-1)?.name === "" ? creatures : [...creatures, { uuid: "", name: "", count: 0 }];
  const rows = shown.map((creature, index) => {
    const change = (changes: Partial<Creature>): Action =>
      redraft({ creatures: shown.map((each) => (each === creature ? { ...each, ...changes } : each)) });
    const { name, count, uuid } = creature;
    return row(
      textField({
        key: `creature-${index}`,
        label: t("start.creature"),
        placeholder: t("start.creature"),
        value: name,
        suggestions: search(name)
          .matches.slice(0, MAX_SUGGESTIONS)
          .map(({ label }) => label),
        onChange: (to) => change({ name: to, uuid: to === name ? uuid : (search(to).named?.uuid ?? "") }),
      }),
      numberField({
        key: `count-${index}`,
        label: t("start.count", { max: MAX_COUNT }),
        placeholder: "1",
        value: count || undefined,
        min: 1,
        max: MAX_COUNT,
        onChange: (to = 0) => change({ count: to }),
      }),
      button({
        key: `remove-${index}`,
        label: t("start.remove", { name }),
        icon: "xmark",
        look: "icon",
        disabled: name === "",
        onPress: () => redraft({ creatures: shown.filter((each) => each !== creature) }),
      }),
    );
  });
  return { parts: section({ layout: "column", region: "creatures" }, rows) };
});

function dropping(draft: { creatures?: Creature[] }, dropped: unknown): Action {
  const entry = catalogue().find(({ uuid }) => uuid === foundry.utils.getProperty(Object(dropped), "uuid"));
  if (!entry) return refuse({ code: "notAnActor" });
  const named = (draft.creatures ?? []).filter(({ name }) => name !== "");
  const known = named.find(({ uuid }) => uuid === entry.uuid);
  const creatures = known
    ? named.map((each) => (each === known ? { ...each, count: Math.min((each.count || 1) + 1, MAX_COUNT) } : each))
    : [...named, { uuid: entry.uuid, name: entry.label, count: 1 }];
  return (host) => void host.redraft({ ...draft, creatures });
}

/** The whole window takes a dropped actor. */
export function watchCreatures(client: Client, content: HTMLElement): void {
  const list = content.querySelector<HTMLElement>(".bz-creatures");
  if (!list || content.ondrop) return;
  const window = windowFor(client, onDemand("start"), sceneAround(list));
  const indexing = actorPacks().map((pack) => pack.index.size > 0 || pack.getIndex());
  Promise.all(indexing).then(() => client.refresh(), logWarning);
  content.ondragover = (event) => event.preventDefault();
  content.ondrop = (event) => {
    event.preventDefault();
    const dropped = foundry.applications.ux.TextEditor.implementation.getDragEventData(event);
    inBackground(window.act(() => dropping(window.opened.draft, dropped)));
  };
  // Enter after a name, or on one of its suggestions, goes on to the count and must not press Begin.
  content.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key !== "Enter" || !isTag(target, "input") || !target.matches(".bz-creatures [type=text]")) return;
    event.stopPropagation();
    target.closest(".bz-row")?.querySelector<HTMLElement>("[type=number]")?.focus();
  });
}

/** An earlier import is used again, unless the GM has made someone else of it. */
async function worldActorOf(source: Actor): Promise<Actor | undefined> {
  if (!source.pack) return source;
  const imported = game.actors.find(
    ({ _stats, name, hasPlayerOwner }) =>
      _stats.compendiumSource === source.uuid && name === source.name && !hasPlayerOwner,
  );
  // `importFromCompendium` would turn the sidebar from the tracker to the actors.
  return imported ?? Actor.implementation.create(game.actors.fromCompendium(source));
}

/** Adds a row for each, with no token yet. Nothing is imported or added until all have been found. */
export async function addCreatures(combat: Combat, creatures: readonly Creature[]): Promise<Problem | undefined> {
  const found: [Actor, number][] = [];
  for (const { uuid, name, count } of creatures) {
    const source: unknown = await fromUuid(uuid || (search(name).named?.uuid ?? ""));
    if (!(source instanceof Actor)) return { code: "noCreature", name };
    if (source.prototypeToken.actorLink && count > 1) return { code: "oneOfAKind", name };
    found.push([source, count || 1]);
  }
  for (const [source, count] of found) {
    const actor = await worldActorOf(source);
    if (actor?.prototypeToken.actorLink && combat.turns.some(({ actorId }) => actorId === actor.id)) continue;
    const rows = Array.from({ length: count }, () => ({ actorId: actor?.id }));
    const added = actor && (await combat.createEmbeddedDocuments("Combatant", rows));
    if (added?.length !== count) return { code: "notBegun" };
  }
  return undefined;
}
