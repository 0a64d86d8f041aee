import type { LayoutEdit } from "../../authority/layout-history";
import type { Square } from "../../rules/ground/state";
import type { Translate } from "../perspective";
import type { Layout } from "./layout";
import { squareName } from "./squares";
import { typeName } from "./words";

const MOST_SQUARES_NAMED = 6;

function missing<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const known = new Set(others.map((other) => JSON.stringify(other)));
  return items.filter((item) => !known.has(JSON.stringify(item)));
}

/** Names the difference between two layouts, for the Undo button. */
export function editBetween(t: Translate, before: Layout, after: Layout): LayoutEdit {
  const [type] = [...missing(after.unitTypes, before.unitTypes), ...missing(before.unitTypes, after.unitTypes)];
  if (type) return { kind: "unitType", name: typeName(t, type) };
  const [added] = missing(after.objectives, before.objectives);
  const [deleted] = missing(before.objectives, after.objectives);
  if (added) return { kind: "add", name: added.name };
  if (deleted) return { kind: "delete", name: deleted.name };
  const changes: [LayoutEdit["kind"], Square[]][] = [
    ["block", missing(after.blocked, before.blocked)],
    ["clear", missing(before.blocked, after.blocked)],
    ["cover", missing(after.cover ?? [], before.cover ?? [])],
    ["uncover", missing(before.cover ?? [], after.cover ?? [])],
  ];
  const [kind, squares] = changes.find(([, changed]) => changed.length > 0) ?? [];
  if (!kind || !squares) return { kind: "other" };
  const isFew = squares.length <= MOST_SQUARES_NAMED;
  const name = isFew ? squares.map(squareName).join(", ") : t("layoutEdit.squares", { count: squares.length });
  return { kind, name };
}
