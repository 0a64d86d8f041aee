/** A change of whose turn it is, by token id. Null is nobody. */
export interface TurnChange {
  readonly from: string | null;
  readonly to: string | null;
  /** Whether it takes back an earlier change, for which the game system should neither count nor charge. */
  readonly isUndo: boolean;
}

/** For a game system that hands out free turns in its own way, as by a spotlight or claimed slots. */
export interface TurnKeeper {
  /** The id of the token that holds the turn, or null. With the combat's round or row changed, it is a new turn. */
  holderOf(combat: Combat): string | null;
  /** Runs on the executing tab once the battle has saved a change. The battle then follows `holderOf` and the round. */
  passTurn(combat: Combat, change: TurnChange): Promise<unknown>;
}
