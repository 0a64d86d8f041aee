import * as v from "valibot";
import { readOr } from "../../authority/records";
import { headingIn } from "../fight";
import { after } from "../guarded";
import { recordsOn } from "../store";

const INTERVAL = 2000;

function linkedAmounts(): string {
  const records = recordsOn("battle");
  const { bar } = headingIn(records);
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
