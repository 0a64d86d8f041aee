import type { Problem } from "./problems";

/** A command's objections, the most important first. A rule that is not broken gives `undefined`. */
export type Objections = Problem | undefined | readonly Objections[];

const isList = (objections: Objections): objections is readonly Objections[] => Array.isArray(objections);

export function firstObjection(objections: Objections): Problem | undefined {
  if (!isList(objections)) return objections;
  for (const each of objections) {
    const first = firstObjection(each);
    if (first) return first;
  }
  return undefined;
}

function flatten(objections: Objections): Problem[] {
  if (isList(objections)) return objections.flatMap(flatten);
  return objections ? [objections] : [];
}

/** A rule that several targets or steps break in the same way is listed once. */
export function listObjections(objections: Objections): Problem[] {
  return [...new Map(flatten(objections).map((problem) => [JSON.stringify(problem), problem])).values()];
}
