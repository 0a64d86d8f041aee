import { Hooks } from "./hooks";
import { send, session } from "./session";

/** Without `broadcast` only this client changes. */
export function togglePause(paused: boolean = !session().paused, { broadcast = false } = {}): boolean {
  session().paused = paused;
  if (broadcast) send({ type: "pause", paused });
  Hooks.callAll("pauseGame", paused, { broadcast });
  return paused;
}
