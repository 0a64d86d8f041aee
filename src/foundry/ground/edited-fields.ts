/** What a form holds that differs from what it was last given. Saving only these spares what others changed meanwhile. */
export function editedFields<Fields extends object>(shown: Fields, entered: Fields): Partial<Fields> {
  const edits: Partial<Fields> = {};
  for (const name in entered) if (entered[name] !== shown[name]) edits[name] = entered[name];
  return edits;
}
