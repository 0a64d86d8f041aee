import { isSeating, type Unit } from "../../engine/battle";
import type { Control } from "../../presentation/controls";
import { presenterOf } from "../../presentation/presenters";
import { sheetView } from "../../presentation/sheet-view";
import { adaptationOf, type Sitting } from "../adaptations";
import type { Html } from "../chat/html";
import { button, card, line, note, paged, section, strong } from "../chat/widgets";
import { t } from "../text";
import { controlsBlock, fightLink, figuresBlock, menuCard, opening } from "./controls";
import { barFigures, headingOf } from "./unit-card";

const MOST_LAID_OUT = 4;

export function sheetCard(sitting: Sitting, unit: Unit, leaf: number): Html {
  const { fight, view } = sitting;
  const { figures, reach, side, state } = sheetView(view, unit);
  const to = (verb: string, more?: object): Html => fightLink(fight, verb, { unit: unit.id, ...more });
  const { shown, pager } = paged(reach, leaf, (leaf) => to("sheet", { leaf }));
  const rows = shown.map(({ name, where, by }) => note(strong(name), ` · ${[where, ...by].join(" · ")}`));
  return card(
    { ...headingOf(sitting, unit), subtitle: `${side} · ${state}` },
    section(figuresBlock([...barFigures(sitting, unit), ...figures])),
    section(rows, pager),
    section(adaptationOf(fight.battle).sheetSection?.(sitting, unit)),
    section(
      view.viewer.owns(unit.id) && button(t("roll20.actions"), to("act")),
      view.viewer.isGM && button(opening(t("sheet.corrections")), to("correct")),
    ),
  );
}

/** With `open`, the one long menu at that place among them. */
export function correctionsCard(sitting: Sitting, unit: Unit, open: number | undefined, leaf: number): Html {
  const { fight, view } = sitting;
  const queued = isSeating(fight.battle) ? (presenterOf(fight.battle).queueControls?.(view, unit) ?? []) : [];
  // The sheet has a menu of sides already.
  const isRepeated = (control: Control): boolean => "command" in control && control.command.type === "setSide";
  const controls = [...sheetView(view, unit).corrections, ...queued.filter((control) => !isRepeated(control))];
  const to = (open: number, leaf?: number): Html => fightLink(fight, "correct", { unit: unit.id, open, leaf });
  const menu = controls[open ?? -1];
  if (open !== undefined && menu && "entries" in menu)
    return menuCard(fight, unit.name, menu, leaf, (leaf) => to(open, leaf));
  return card(
    { ...headingOf(sitting, unit), subtitle: t("sheet.corrections") },
    section(
      controlsBlock(fight, controls, MOST_LAID_OUT, to),
      line(button(t("roll20.placeByDrag"), fightLink(fight, "place", { unit: unit.id }))),
    ),
  );
}
