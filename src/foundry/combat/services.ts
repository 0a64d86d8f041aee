import type { Warnings } from "../core/warnings";
import type { TokenMover } from "../scene/token-mover";
import type { Plugins } from "./plugins";

/** What all of a tab's combats share. */
export interface Services {
  readonly plugins: Plugins;
  readonly warnings: Warnings;
  readonly mover: TokenMover;
}
