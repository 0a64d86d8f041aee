import * as v from "valibot";
import { keyFor, readOr, type Changes, type Records } from "../../authority/records";
import type { Battle } from "../../engine/battle";
import { extensionsFor, gather, type SetupContext } from "../extensions";

/** A combatant that stands for a unit. */
export interface Row {
  readonly id: string;
  readonly combatant: Combatant;
  readonly token: TokenDocument;
}

const noteSchema = v.object({
  /** Where the token stood before the fight. */
  home: v.object({ x: v.number(), y: v.number() }),
  left: v.boolean(),
  defeated: v.boolean(),
  spent: v.boolean(),
  /** In the tracker or on the scene. */
  hidden: v.boolean(),
  tokenHidden: v.boolean(),
});

/**
 * What Foundry last said of a unit. The battle follows changes to these facts and not the facts themselves, so an
 * undo or a correction is not at once overruled by them.
 */
export type Note = v.InferOutput<typeof noteSchema>;

export const noteOf = (records: Records, id: string): Note | null =>
  readOr(noteSchema, records, keyFor("seen", id), null);
export const noteChange = (id: string, note: Note): Changes => ({ [keyFor("seen", id)]: JSON.stringify(note) });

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
export const hidingOf = (row: Row): Pick<Note, "hidden" | "tokenHidden"> => ({
  hidden: isHidden(row),
  tokenHidden: row.token.hidden,
});

export function isSpent({ setup }: SetupContext, { token }: Row): boolean {
  return extensionsFor(setup.rules).some((extension) => extension.isSpent?.(token));
}

/** C3: this is only a suggestion. A player's token is often left at Foundry's default of hostile. */
function suggestedSide({ disposition, actor }: TokenDocument): string {
  return disposition === CONST.TOKEN_DISPOSITIONS.FRIENDLY || actor?.hasPlayerOwner ? "allies" : "enemies";
}

export function recruitOf(context: SetupContext, row: Row, name: string | undefined, battle: Battle | null): object {
  return {
    id: row.id,
    name,
    side: suggestedSide(row.token),
    initiative: row.combatant.initiative ?? null,
    hidden: isHidden(row),
    ...gather(context.setup.rules, (extension) => extension.recruit?.(context, row.token, battle)),
  };
}

/** Defeat is left for the battle to follow, unless `facts` say otherwise. */
export function firstNotes(records: Records, rows: readonly Row[], facts?: (row: Row) => Partial<Note>): Changes {
  const notes = rows.map((row) => {
    const { x, y } = noteOf(records, row.id)?.home ?? row.token._source;
    const note = { home: { x, y }, left: false, defeated: false, spent: false, ...hidingOf(row) };
    return noteChange(row.id, { ...note, ...facts?.(row) });
  });
  return Object.assign({}, ...notes);
}
