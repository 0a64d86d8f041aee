import type { SetupContext } from "../scene/setup";

export interface Mend {
  readonly label: string;
  /** Asked first, if the change cannot simply be switched back. */
  readonly question?: string;
  apply(): Promise<unknown>;
}

export interface Conflict {
  /** One sentence. */
  readonly text: string;
  readonly mend?: Mend;
}

/** Finds one kind of conflict, if the scene has it. It changes nothing. */
export type Check = (context: SetupContext) => Conflict | undefined;
