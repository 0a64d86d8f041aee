/** A combatant that stands for a unit. */
export interface Row {
  readonly id: string;
  readonly combatant: Combatant;
  readonly token: TokenDocument;
}

/** In the tracker's order. A combatant with no token on the scene is left out, as is a token's second one. */
export function rowsOf(combat: Combat, scene: Scene): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const combatant of combat.turns) {
    const token = combatant.sceneId === scene.id ? scene.tokens.get(combatant.tokenId ?? "") : undefined;
    if (token?.id && !rows.has(token.id)) rows.set(token.id, { id: token.id, combatant, token });
  }
  return rows;
}

export const isLeftOut = (rows: ReadonlyMap<string, Row>, combatant: Combatant): boolean =>
  rows.get(combatant.tokenId ?? "")?.combatant !== combatant;

export const isHidden = ({ token, combatant }: Row): boolean => token.hidden || combatant.hidden;
