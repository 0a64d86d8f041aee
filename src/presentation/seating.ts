import type { LogEntry } from "../authority/log";
import { seatingQueue } from "../engine/turns";
import type { AnyCommand } from "../rules";
import type { NamedPlace } from "./budget-view";
import { nameOf, type Perspective } from "./perspective";
import type { Button, Prompt } from "./presenter";

/** The lines that players' units took in this entry, which the host keeps for their next fight. */
export function linesTaken({ battle, selfSeating, isNpc }: Perspective, { events }: LogEntry): [string, string][] {
  if (battle.rules !== "lines" || !selfSeating) return [];
  return events.flatMap(({ type, unit, at }) => (type === "seated" && !isNpc(unit) ? [[unit, String(at)]] : []));
}

export const isLastLine = (view: Perspective, { type, unit = "", at }: AnyCommand): boolean =>
  view.battle.rules === "lines" && type === "seat" && view.lastLineOf?.(unit) === at;

/** Asks a player for the lines of her units whose slots have yet to come. */
export function aheadPrompts(view: Perspective, places: readonly NamedPlace[]): Prompt[] {
  const { battle, viewer, t } = view;
  const waiting = view.selfSeating && !viewer.isGM ? seatingQueue(battle).slice(1) : [];
  return waiting
    .filter(({ id }) => viewer.owns(id))
    .map(({ id, preset }) => {
      const last = places.filter(({ at }) => at === view.lastLineOf?.(id));
      const controls = [...new Set([...last, ...places])].map(({ at, label }): Button => {
        const pressed = at === preset;
        return { label, pressed, command: { type: "chooseAhead", unit: id, at: pressed ? null : at } };
      });
      return { title: t("seating.ahead", { unit: nameOf(view, id) }), text: t("seating.aheadHint"), controls };
    });
}
