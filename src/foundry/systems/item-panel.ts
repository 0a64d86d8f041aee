import { findUnit } from "../../engine/battle";
import { idsIn } from "../../engine/mentions";
import { fromJson } from "../../authority/records";
import { bidFor } from "../../systems/bids";
import type { Extension } from "../extensions";
import { fightInView } from "../fights";
import { changeHand, hand } from "../hand";
import { notify, t } from "../module";
import { allow, charge, takeAim } from "./gate";
import { itemButtons, itemSection } from "./item-buttons";
import { currentLink } from "./links";
import { UNHEARD } from "./links/link";
import { gameSystem, SYSTEM_RULES } from "./system";

const GENERIC_ATTACKS = ["melee", "missile", "thrown", "ranged", "touch", "spell"];

/** What a redraw would otherwise lose. */
let list = { unit: "", query: "", scrolled: 0, opened: hand.opened };
const rolling = new Set<string>();

async function useItem(button: HTMLElement): Promise<void> {
  const row = button.closest<HTMLElement>(".bz-item");
  const fight = fightInView();
  const unit = fight && findUnit(fight.battle, row?.dataset.unit ?? "");
  const chosen = fight && itemButtons(fight, unit).find(({ key }) => key === row?.dataset.key);
  if (!fight || !unit || !chosen) return;
  const { item, name, uses, key } = chosen;
  const targets = idsIn(fromJson(button.dataset.targets));
  const strike = Number(row?.querySelector<HTMLInputElement>(":checked")?.value ?? 0);
  const { use } = bidFor(fight.battle, unit, name, uses, targets);

  const attempt = async (): Promise<void> => {
    takeAim(fight, unit, item, use, targets);
    if (rolling.has(key) || !allow({ item, part: use.part, distant: use.kind !== "melee", again: attempt })) return;
    rolling.add(key);
    changeHand({ opened: null, refusal: null });
    try {
      if ((await gameSystem().attempt(() => currentLink().roll(item, use, strike))) === UNHEARD) charge(item);
    } catch (error) {
      notify("error", t("items.rollFailed", { item: name, reason: error instanceof Error ? error.message : error }));
    } finally {
      rolling.delete(key);
    }
  };
  await attempt();
}

function filter(section: HTMLElement): void {
  const query = list.query.trim().toLowerCase();
  for (const row of section.querySelectorAll<HTMLElement>(".bz-item")) {
    row.hidden = !row.querySelector(".bz-item-name")?.textContent?.toLowerCase().includes(query);
  }
  for (const group of section.querySelectorAll("details")) {
    group.hidden = !group.querySelector(".bz-item:not([hidden])");
    group.open ||= query !== "" && !group.hidden;
  }
}

function restoreList(element: HTMLElement): void {
  const section = element.querySelector<HTMLElement>(".bz-items");
  const scroller = section?.querySelector(".bz-item-list");
  if (!section || !scroller) return;
  const unit = section.dataset.unit ?? "";
  if (unit !== list.unit) list = { unit, query: "", scrolled: 0, opened: null };
  const search = section.querySelector<HTMLInputElement>("[type=search]");
  if (search) {
    search.value = list.query;
    search.oninput = () => {
      list.query = search.value;
      filter(section);
    };
    filter(section);
  }
  const opened = hand.opened !== list.opened && section.querySelector<HTMLElement>(".bz-open");
  list.opened = hand.opened;
  scroller.scrollTop = list.scrolled = opened ? opened.offsetTop : list.scrolled;
  scroller.addEventListener("scroll", () => (list.scrolled = scroller.scrollTop));
}

/** A unit's own items as its buttons. */
export const itemPanel: Extension = {
  rules: SYSTEM_RULES,
  panelSection: itemSection,
  // Where no adapter reads items, those that the GM has classified come on top of the generic buttons.
  replacesActions: ({ fight, unit }) =>
    gameSystem().adapter.describeItem && itemButtons(fight, unit).some(({ uses }) => uses.length > 0)
      ? GENERIC_ATTACKS
      : [],
  handlers: { useItem },
  onRender: restoreList,
};
