import type { HitPoints } from "../../systems/game-system";
import { MainWindow } from "../apps/main-window";
import { Client } from "../ui/client";

/** The parts of the running module that the self-check works with. */
export interface ModuleParts {
  readonly client: Client;
  readonly mainWindow: MainWindow;
  hitPointsOf(actor: Actor): HitPoints | undefined;
}
