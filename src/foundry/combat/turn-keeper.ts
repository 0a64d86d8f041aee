/** A change of turn holder, by token id. Null means nobody. */
export interface TurnChange {
  readonly from: string | null;
  readonly to: string | null;
  /** Whether it reverts an earlier change, in which case the game system should not count it or charge for it. */
  readonly isUndo: boolean;
}

/** For a game system that hands out free turns in its own way, as by a spotlight or claimed slots. */
export interface TurnKeeper {
  /** The id of the token that has the turn, or null. The same id in a new round or row is a new turn. */
  holderOf(combat: Combat): string | null;
  /** Runs on the executing tab once the battle has saved a change. The battle then follows `holderOf` and the round. */
  passTurn(combat: Combat, change: TurnChange): Promise<unknown>;
}
