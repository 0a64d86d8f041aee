/** What a form holds that differs from what it opened with. Saving only these spares what others changed meanwhile. */
export function editedFields<Fields extends object>(opening: Fields, entered: Fields): Partial<Fields> {
  const edits: Partial<Fields> = {};
  for (const name in entered) if (entered[name] !== opening[name]) edits[name] = entered[name];
  return edits;
}
