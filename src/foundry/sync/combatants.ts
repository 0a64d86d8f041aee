/** A unit's token, with its first combatant. */
export interface Row {
  readonly id: string;
  readonly combatant: Combatant;
  /** One combatant for each turn that the unit has in a round. */
  readonly combatants: readonly Combatant[];
  readonly token: TokenDocument;
}

/** In the tracker's order. A combatant with no token on the scene is left out. */
export function rowsOf(combat: Combat, scene: Scene): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const combatant of combat.turns) {
    const token = combatant.sceneId === scene.id ? scene.tokens.get(combatant.tokenId ?? "") : undefined;
    if (!token?.id) continue;
    const row = rows.get(token.id) ?? { id: token.id, combatant, combatants: [], token };
    rows.set(token.id, { ...row, combatants: [...row.combatants, combatant] });
  }
  return rows;
}

/** The index of a combatant among its unit's rows, or -1. */
export const nthRow = (rows: ReadonlyMap<string, Row>, combatant: Combatant): number =>
  rows.get(combatant.tokenId ?? "")?.combatants.indexOf(combatant) ?? -1;

export const isLeftOut = (rows: ReadonlyMap<string, Row>, combatant: Combatant): boolean => nthRow(rows, combatant) < 0;

export const isHidden = ({ token, combatant }: Row): boolean => token.hidden || combatant.hidden;
