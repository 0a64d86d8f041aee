import { sendResults, whisper } from "./chat/whisper";
import { warning } from "./chat/widgets";
import { forgetLookups } from "./lookups";
import { GM } from "./people";
import { t } from "./text";

export type Handler<Given extends unknown[]> = (...given: Given) => void;

function reportFault(error: unknown): void {
  log(`Battle Zones: ${error instanceof Error ? error.stack : String(error)}`);
  try {
    whisper(GM, warning(t("roll20.fault")));
  } catch {
    // The error is already in the log.
  }
}

/** How many handlers are running, one inside another. */
const running = { depth: 0 };

/** Catches a handler's exceptions. An uncaught one would stop every script in the game. */
export function guarded<Given extends unknown[]>(handler: Handler<Given>): Handler<Given> {
  return (...given) => {
    if (running.depth++ === 0) forgetLookups();
    try {
      handler(...given);
      if (running.depth === 1) sendResults();
    } catch (error) {
      reportFault(error);
    }
    running.depth--;
  };
}

/** An event that fires while a handler is running comes from that handler's own write, and is dropped. */
export function unlessEcho<Given extends unknown[]>(handler: Handler<Given>): Handler<Given> {
  return (...given) => (running.depth > 0 ? undefined : handler(...given));
}

/** Runs a guarded handler after that many milliseconds, and returns its timer. */
export const after = (delay: number, handler: Handler<[]>): unknown => setTimeout(guarded(handler), delay);
