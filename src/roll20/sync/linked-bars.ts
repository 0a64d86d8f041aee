import * as v from "valibot";
import { readOr } from "../../authority/records";
import { after } from "../guarded";
import { recordsOn } from "../store";

const INTERVAL = 2000;

/** Read from the records alone, since opening a large battle takes too long to do this often. */
function linkedAmounts(): string {
  const records = recordsOn("battle");
  const { bar } = readOr(v.object({ bar: v.picklist([1, 2, 3]) }), records, "fight", { bar: 1 as const });
  const tokens = readOr(v.array(v.string()), records, "order", []).flatMap((id) => getObj("graphic", id) ?? []);
  const linked = tokens.filter((token) => token.get(`bar${bar}_link`));
  return linked
    .map((token) => `${token.id} ${token.get(`bar${bar}_value`)}`)
    .sort()
    .join();
}

/** A bar that follows a character's sheet may change with no event, so those of a fight's units are polled. */
export function watchLinkedBars(onChange: () => void, before: string = linkedAmounts()): void {
  after(INTERVAL, () => {
    const now = linkedAmounts();
    watchLinkedBars(onChange, now);
    if (now !== before) onChange();
  });
}
