import * as v from "valibot";
import { invalid, parse, type Refusal, type Result } from "../../engine/result";
import { flagSchema, idSchema, textSchema } from "../../engine/schemas";

export const METHODS = ["circles", "landmarks", "zones"] as const;
export const LINK_TRAITS = ["barrier", "impassable", "oneWay", "blocksSight", "obstructs", "exposes", "door"] as const;
/** What a new door starts with. A door that hinders nothing would make no difference when it opens. */
export const DOOR_TRAITS = ["barrier", "blocksSight"] as const;
export const AWAY = "away";

const MAX_AREAS = 200;
export const MAX_LINKS = 1000;

const areasSchema = v.pipe(v.array(v.object({ id: idSchema, name: v.optional(textSchema) })), v.maxLength(MAX_AREAS));

export const linkSchema = v.object({
  between: v.strictTuple([idSchema, idSchema]),
  ...v.entriesFromList(LINK_TRAITS, flagSchema),
  /** An open door is no barrier, and hinders neither feet nor sight. */
  open: flagSchema,
  /** No player may open or shut a locked door, and nobody walks through it while it is shut. */
  locked: v.optional(v.boolean()),
});

export const boardSchema = v.variant("method", [
  v.object({ method: v.literal("circles") }),
  v.object({ method: v.literal("landmarks"), landmarks: areasSchema }),
  v.object({
    method: v.literal("zones"),
    zones: areasSchema,
    links: v.optional(v.pipe(v.array(linkSchema), v.maxLength(MAX_LINKS)), []),
  }),
]);

export type Board = v.InferOutput<typeof boardSchema>;
export type Link = v.InferOutput<typeof linkSchema>;

export const linksOf = (board: Board): Link[] => (board.method === "zones" ? board.links : []);
export const joins = ({ between }: Pick<Link, "between">, zones: readonly string[]): boolean =>
  between.every((id) => zones.includes(id));

export function traitsInForce(link: Link): Link {
  if (link.door && link.open)
    return { ...link, barrier: false, impassable: false, blocksSight: false, obstructs: false };
  return link.door && link.locked ? { ...link, impassable: true } : link;
}

/** Refuses a board that fits the schema but is inconsistent, as with a link to a missing zone. */
export function refuseBadLayout(board: Board): Refusal | undefined {
  if (board.method === "circles") return undefined;
  const ids = new Set<string>();
  for (const { id } of board.method === "zones" ? board.zones : board.landmarks) {
    if (ids.has(id)) return invalid("duplicatePlace", { id });
    ids.add(id);
  }
  if (board.method === "landmarks") return undefined;
  if (ids.size === 0) return invalid("noZones");
  if (ids.has(AWAY)) return invalid("reservedPlace", { id: AWAY });
  for (const { between } of board.links) {
    const missing = between.find((id) => !ids.has(id));
    if (missing !== undefined) return invalid("linkToNowhere", { id: missing });
    if (between[0] === between[1]) return invalid("linkToItself", { id: between[0] });
  }
  return undefined;
}

export function readBoard(input: unknown, root: string): Result<{ value: Board }> {
  const board = parse(boardSchema, input, root);
  return board.ok ? (refuseBadLayout(board.value) ?? board) : board;
}

export function boardWithOnly(board: Board, places: readonly unknown[]): Board {
  if (board.method === "circles") return board;
  if (board.method === "zones")
    return { method: "zones", zones: board.zones.filter(({ id }) => places.includes(id)), links: [] };
  const isNamed = (id: string): boolean => places.includes(`close:${id}`) || places.includes(`near:${id}`);
  return { method: "landmarks", landmarks: board.landmarks.filter(({ id }) => isNamed(id)) };
}
