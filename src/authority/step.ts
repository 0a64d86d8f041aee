import type { Problem } from "../engine/problems";
import type { Command } from "../rules/commands";
import type { Snapshots } from "./host-view";

/** One save's worth of bringing the battle in step with the host. */
export interface Step {
  readonly commands: readonly Command[];
  /** False for what the host would at once repeat if it were undone. */
  readonly undoable?: boolean;
  /** To be stored with it. */
  readonly snapshots?: Snapshots;
  /** Whether it answers the tracker's move, of which the host should then take note. */
  readonly followsTracker?: boolean;
  /** Whether the tracker must go back to the battle's turn. */
  readonly holdsTurn?: boolean;
  /** Whether the tracker must stay as it is, though another id may come to hold the turn. */
  readonly leavesTracker?: boolean;
  /** Why something done by hand is about to be reversed. The host tells the GM. */
  readonly declined?: readonly Problem[];
}
