import { discardOtherSteps, latestStep } from "../authority/history";
import { openLedger, type Ledger } from "../authority/ledger";
import { discardLogBefore } from "../authority/log";
import type { Changes } from "../authority/records";
import { thinnedMilestones } from "./milestones";
import { recordsOn, storedLength, write } from "./store";

/** In characters of JSON. Roll20 saves all of `state` at once and often, and other scripts share it. */
const MAX_STATE_LENGTH = 750_000;
/** For what is written after a step, such as the ids of drawings. */
const HEADROOM = 50_000;

/** What a fight can do without, the least missed first. The battle itself and the GM's preparations always stay. */
function* savings(ledger: Ledger): Generator<Changes> {
  const { head } = ledger;
  const { oldest, next } = head.steps;
  const keeping = (first: number, end: number = head.steps.end): Changes => {
    const steps = { oldest: first, next, end };
    const entry = first < next && latestStep({ ...ledger, head: { ...head, steps: { ...steps, next: first + 1 } } });
    return {
      ...discardOtherSteps(ledger, steps),
      ...discardLogBefore(ledger, entry === false ? head.logged - 1 : (entry ?? 0)),
      head: JSON.stringify({ ...head, steps }),
    };
  };
  for (let first = oldest; first < next; first++) yield keeping(first);
  yield discardLogBefore(ledger, head.logged - 1);
  yield* thinnedMilestones(ledger);
  yield keeping(next, next);
}

export function keepWithinLimit(): void {
  const fits = (): boolean => storedLength() <= MAX_STATE_LENGTH - HEADROOM;
  const opened = !fits() && openLedger(recordsOn("battle"));
  for (const changes of opened && opened.ok ? savings(opened.ledger) : []) {
    write("battle", changes);
    if (fits()) return;
  }
}
