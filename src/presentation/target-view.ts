import { findUnit, type Unit } from "../engine/battle";
import { targetsOf, type ActionOption } from "./action-menu";
import type { Perspective } from "./perspective";
import { presenterOf } from "./presenters";
import { stateOf } from "./wording";

/** The one unit that an option is aimed at, or that it hands the turn to. */
export function subjectOf({ battle }: Perspective, { command }: ActionOption): Unit | undefined {
  const ids = command.next === undefined ? targetsOf(command) : [command.next];
  return ids.length === 1 ? findUnit(battle, ids[0] ?? "") : undefined;
}

/** A target's place and range, without what the option's note already says. */
export function whereIs(view: Perspective, target: Unit, { command, note, reason }: ActionOption): string {
  const unit = findUnit(view.battle, command.unit ?? "");
  const range = unit && unit !== target ? presenterOf(view.battle).rangeName?.(view, unit, target) : undefined;
  const state = stateOf(view, target);
  const said = (reason ? "" : (note ?? "")).split(" · ");
  const parts = [...(range?.startsWith(`${state},`) ? [] : state.split(" · ")), range];
  return parts.filter((part) => part && !said.includes(part)).join(" · ");
}
