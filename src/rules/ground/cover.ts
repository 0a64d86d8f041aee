import { findUnit, idsOf } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import type { GroundBattle, GroundUnit } from "./state";

// A passenger's token goes where its carrier's goes, so a hidden carrier hides its passenger too.

const ridesUnseen = (battle: GroundBattle, { aboard }: GroundUnit): boolean =>
  aboard !== null && findUnit(battle, aboard)?.hidden === true;

function setHidden(draft: Draft<GroundBattle>, units: string[], hidden: boolean): void {
  if (units.length === 0) return;
  draft.updateEach(units, () => ({ hidden }));
  draft.emit({ type: hidden ? "concealed" : "revealed", units });
}

/** To reveal a passenger is to reveal its carrier. */
function revealCarriers(draft: Draft<GroundBattle>): void {
  const { battle } = draft;
  const shown = battle.units.filter((unit) => unit.cover && !unit.hidden && ridesUnseen(battle, unit));
  const carriers = shown.flatMap(({ aboard }) => aboard ?? []);
  setHidden(draft, carriers, false);
}

function hidePassengers(draft: Draft<GroundBattle>): void {
  const { battle } = draft;
  const units = battle.units.filter((unit) => !unit.cover && ridesUnseen(battle, unit));
  draft.updateEach(idsOf(units), ({ hidden }) => ({ cover: { wasHidden: hidden } }));
  setHidden(draft, idsOf(units.filter(({ hidden }) => !hidden)), true);
}

function revealPassengers(draft: Draft<GroundBattle>): void {
  const { battle } = draft;
  const units = battle.units.filter((unit) => unit.cover && !ridesUnseen(battle, unit));
  draft.updateEach(idsOf(units), () => ({ cover: null }));
  setHidden(draft, idsOf(units.filter(({ hidden, cover }) => hidden && !cover?.wasHidden)), false);
}

export function settleCover(draft: Draft<GroundBattle>): void {
  if (!draft.battle.units.some(({ aboard, cover }) => aboard || cover)) return;
  revealCarriers(draft);
  hidePassengers(draft);
  revealPassengers(draft);
}
