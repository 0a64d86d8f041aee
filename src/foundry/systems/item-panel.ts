import { fromJson } from "../../authority/records";
import { TARGETED_KINDS, type AttackKind } from "../../engine/attacks";
import { findUnit } from "../../engine/battle";
import { idsIn } from "../../engine/mentions";
import { bidFor } from "../../systems/bids";
import type { Extension, FightContext } from "../extensions";
import { fightInView } from "../fights";
import { changeHand, hand } from "../hand";
import { inBackground, notify, t } from "../module";
import { allow, charge, takeAim } from "./gate";
import { itemButtons, itemSection, openedItem } from "./item-buttons";
import { currentLink } from "./links";
import { UNHEARD } from "./links/link";
import { gameSystem, SYSTEM_RULES } from "./system";

/** Each generic button, and the kinds of item that make it needless. */
const GENERIC_ATTACKS: Readonly<Record<string, readonly AttackKind[]>> = {
  melee: ["melee"],
  missile: ["thrown", "ranged"],
  thrown: ["thrown", "ranged"],
  ranged: ["thrown", "ranged"],
  touch: TARGETED_KINDS,
  spell: TARGETED_KINDS,
};

/** What a redraw would otherwise lose. */
let list = { unit: "", query: "", scrolled: 0, strike: 0, opened: hand.opened };
const rolling = new Set<string>();

async function useItem(unitId: unknown, key: unknown, targets: readonly string[]): Promise<void> {
  const fight = fightInView();
  const unit = fight && findUnit(fight.battle, String(unitId));
  const chosen = fight && itemButtons(fight, unit).find((button) => button.key === key);
  if (!fight || !unit || !chosen) return;
  const { item, name, uses } = chosen;
  const { strike } = list;
  const roller = `${unit.id} ${chosen.key}`;
  const { use } = bidFor(fight.battle, unit, name, uses, targets);

  const attempt = async (): Promise<void> => {
    takeAim(fight, unit, item, use, targets);
    if (rolling.has(roller) || !allow({ item, part: use.part, distant: use.kind !== "melee", again: attempt })) return;
    rolling.add(roller);
    list.query = "";
    changeHand({ opened: null, refusal: null });
    try {
      if ((await gameSystem().attempt(() => currentLink().roll(item, use, strike))) === UNHEARD) charge(item);
    } catch (error) {
      notify("error", t("items.rollFailed", { item: name, reason: error instanceof Error ? error.message : error }));
    } finally {
      rolling.delete(roller);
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
  if (unit !== list.unit) list = { unit, query: "", scrolled: 0, strike: 0, opened: null };
  // The second click of a double click would land on whichever target the first one brought up.
  section.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation());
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
  if (hand.opened !== list.opened) list.strike = 0;
  list.opened = hand.opened;
  section.querySelectorAll<HTMLInputElement>("[type=radio]").forEach((radio, strike) => {
    radio.checked = strike === list.strike;
    radio.onchange = () => (list.strike = strike);
  });
  scroller.scrollTop = list.scrolled = opened ? opened.offsetTop : list.scrolled;
  scroller.addEventListener("scroll", () => (list.scrolled = scroller.scrollTop));
}

/** An adapter may know only some of a unit's items, so a generic button goes only when an item does its work. */
function needlessButtons({ fight, unit }: FightContext): string[] {
  // Where no adapter reads items, those that the GM has classified come on top of the generic buttons.
  if (!gameSystem().adapter.describeItem) return [];
  const uses = itemButtons(fight, unit).flatMap((button) => button.uses);
  const kinds = new Set(uses.filter(({ timing }) => timing === "action").map(({ kind }) => kind));
  return Object.entries(GENERIC_ATTACKS)
    .filter(([, replacements]) => replacements.some((kind) => kinds.has(kind)))
    .map(([key]) => key);
}

/** A unit's own items as its buttons. */
export const itemPanel: Extension = {
  rules: SYSTEM_RULES,
  panelSection: itemSection,
  replacesActions: needlessButtons,
  openedAction: openedItem,
  async confirm(_fight, { unit, button, targets }) {
    if (button) inBackground(useItem(unit, button, idsIn(targets)));
    return !button;
  },
  handlers: {
    useItem(button) {
      const { unit, key } = button.closest<HTMLElement>(".bz-item")?.dataset ?? {};
      return useItem(unit, key, idsIn(fromJson(button.dataset.targets)));
    },
  },
  onRender: restoreList,
};
