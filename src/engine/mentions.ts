/**
 * The fields in which commands, events and refusals name units. Keeping to them is what lets the layers above
 * word any message, and keep hidden units out of it, without knowing the rule set.
 */
export const UNIT_FIELDS = ["unit", "units", "target", "targets", "closeTo", "carrier", "pursuers", "quarry"];

export function idsIn(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).filter((id): id is string => typeof id === "string");
}

export function mentionedUnits(record: Readonly<Record<string, unknown>>): string[] {
  return UNIT_FIELDS.flatMap((field) => idsIn(record[field]));
}
