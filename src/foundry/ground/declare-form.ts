import { findUnit, isSeating, sidesOf } from "../../engine/battle";
import type { AnyCommand } from "../../rules/commands";
import { declarationText } from "../../presentation/ground/prompts";
import { mainStats, specialRules } from "../../presentation/ground/stats";
import { masteryName, typeName } from "../../presentation/ground/words";
import { visibleUnits } from "../../presentation/perspective";
import { sideColor, sideName, sideNamed } from "../../presentation/sides";
import { wordProblem } from "../../presentation/wording";
import { execute } from "../../rules";
import { isBike, MASTERIES, ranksIn, typesOf } from "../../rules/ground/stats";
import type { GroundUnit } from "../../rules/ground/state";
import { filledIn } from "../core/filled-in";
import { t } from "../core/module";
import type { Client } from "../ui/client";
import { fightNow, isGround, sendAll, viewOf, type GroundFight } from "./event";
import { openForm, type Entries } from "./form-window";

const SPARE_MASTERIES = 2;
const BLANK: Partial<GroundUnit> = {
  type: "infantry",
  masteries: [],
  declaredHp: null,
  countsAs: "vehicle",
  loneRider: false,
};

function declarationIn(entries: Entries): object {
  const ranks = entries.all("ranks");
  const masteries = entries
    .all("mastery")
    .flatMap((name, index) => (name.trim() ? [[name, Number(ranks[index])]] : []));
  return {
    unitType: entries.text("unitType"),
    masteries: Object.fromEntries(masteries),
    hp: entries.number("hp"),
    countsAs: entries.has("asInfantry") ? "infantry" : "vehicle",
    loneRider: entries.has("loneRider"),
  };
}

/** A player declares one unit. The GM sets any number, starting with those ticked. */
export function openDeclaration(client: Client, opening: GroundFight, ticked: readonly string[]): void {
  const { battle } = opening;
  const { isGM } = game.user;
  const [anyone] = battle.units;
  if (!anyone) return;
  const first = ticked.flatMap((id) => findUnit(battle, id) ?? [])[0] ?? { ...anyone, ...BLANK };
  const current = (): GroundFight | undefined => fightNow(client, opening);
  const commandFor = (entries: Entries, units: readonly string[]): AnyCommand =>
    isGM
      ? filledIn("assign", { units, ...declarationIn(entries) })
      : filledIn("declare", { unit: first.id, consent: entries.has("consent"), ...declarationIn(entries) });

  openForm(client, {
    name: "declare",
    width: isGM ? 720 : 440,
    isWanted: () => current() !== undefined,

    fields() {
      const fight = current();
      if (!fight) return {};
      const view = viewOf(fight);
      const others = first.masteries.filter(([name]) => !MASTERIES.some((known) => known === name));
      return {
        isGM,
        unit: first,
        types: [...typesOf(battle).values()].map((type) => ({ id: type.id, name: typeName(t, type) })),
        masteries: MASTERIES.map((name) => ({ name, label: masteryName(t, name), ranks: ranksIn(first, name) })),
        others: [...others, ...Array.from({ length: SPARE_MASTERIES }, () => ["", 0] as const)].map(
          ([name, ranks]) => ({ label: masteryName(t, name), ranks }),
        ),
        sides: sidesOf(battle).map((side) => sideName(t, side)),
        units: visibleUnits(view).map((unit) => ({
          ...unit,
          color: sideColor(unit.side),
          text: declarationText(view, unit),
          ticked: ticked.includes(unit.id),
        })),
      };
    },

    live(entries) {
      const fight = current();
      if (!fight) return {};
      const id = entries.all("units")[0] ?? first.id;
      const outcome = execute(fight.battle, { ...commandFor(entries, [id]), override: true });
      if (!outcome.ok) return { problem: wordProblem(viewOf(fight), outcome.error) };
      if (!isGround(outcome.battle)) return {};
      const view = { ...viewOf(fight), battle: outcome.battle };
      const unit = findUnit(outcome.battle, id) ?? first;
      return {
        stats: [...mainStats(view, unit).slice(1), ...specialRules(view, unit)],
        isBike: isBike(view.battle, unit),
        locked: !isGM && !isSeating(fight.battle),
      };
    },

    async submit(entries) {
      const fight = current();
      const units = entries.all("units");
      if (!fight) return "close";
      if (isGM && units.length === 0) return { code: "noUnitTicked" };
      const side = sideNamed(t, sidesOf(fight.battle), entries.text("side"));
      const defectors = units.filter((id) => side && findUnit(fight.battle, id)?.side !== side);
      const commands = [...defectors.map((unit) => filledIn("setSide", { unit, side })), commandFor(entries, units)];
      return (await sendAll(client, fight, ...commands)) ?? "close";
    },
  });
}
