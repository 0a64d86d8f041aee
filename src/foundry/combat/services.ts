import { Warnings } from "../core/warnings";
import { TokenMover } from "../scene/token-mover";
import { Plugins } from "./plugins";

/** What all of a tab's combats share. */
export interface Services {
  readonly plugins: Plugins;
  readonly warnings: Warnings;
  readonly mover: TokenMover;
}
