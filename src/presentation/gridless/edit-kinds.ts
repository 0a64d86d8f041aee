import type { LayoutEdit } from "../../authority/layout-history";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { LINK_TRAITS } from "../../rules/gridless/board";
import { areasOf, findLink, type Pair } from "./drafting";
import type { Area, Layout } from "./layout";

const namesOf = (areas: readonly Area[]): string =>
  areas
    .map(({ name }) => name)
    .join(", ")
    .slice(0, MAX_TEXT_LENGTH);

function areaEdit(before: readonly Area[], after: readonly Area[]): LayoutEdit | undefined {
  const missing = (areas: readonly Area[], others: readonly Area[]): Area[] =>
    areas.filter(({ id }) => !others.some((other) => other.id === id));
  const [added, deleted] = [missing(after, before), missing(before, after)];
  if (deleted.length > 0) return { kind: "delete", name: namesOf(deleted) };
  if (added.length > 0) return { kind: "add", name: namesOf(added) };
  const index = after.findIndex((area, at) => JSON.stringify(area) !== JSON.stringify(before[at]));
  const [was, now] = [before[index], after[index]];
  if (!was || !now) return undefined;
  if (was.name !== now.name) return { kind: "rename", name: was.name, other: now.name };
  return { kind: was.image === now.image ? "move" : "picture", name: now.name };
}

function linkEdit(before: Layout, after: Layout): LayoutEdit | undefined {
  const nameOf = (id: string): string => after.zones.find((zone) => zone.id === id)?.name ?? id;
  const ends = ([from, to]: Pair): Omit<LayoutEdit, "kind"> => ({ name: nameOf(from), other: nameOf(to) });
  const [added, second] = after.links.filter(({ between }) => !findLink(before, between));
  if (added) return second ? { kind: "linkSeveral" } : { kind: "link", ...ends(added.between) };
  for (const was of before.links) {
    const now = findLink(after, was.between);
    if (!now) return { kind: "unlink", ...ends(was.between) };
    if (now.between[0] !== was.between[0]) return { kind: "reverse", ...ends(was.between) };
    // A door brings other traits with it.
    const trait = was.door === now.door ? LINK_TRAITS.find((name) => was[name] !== now[name]) : "door";
    if (trait) return { kind: now[trait] ? "traitOn" : "traitOff", trait, ...ends(now.between) };
  }
  return undefined;
}

/** What was done to one layout to make another. Both have the host's own shapes among their zones. */
export function editBetween(before: Layout, after: Layout): LayoutEdit {
  if (before.method !== after.method) return { kind: "method" };
  return areaEdit(areasOf(before), areasOf(after)) ?? linkEdit(before, after) ?? { kind: "other" };
}
