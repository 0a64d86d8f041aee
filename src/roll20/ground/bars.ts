import * as v from "valibot";
import { keyFor, readOr, type Changes } from "../../authority/records";
import { check } from "../../rules";
import type { Command } from "../../rules/commands";
import { turningOf } from "../../rules/ground/facing";
import { fullHp } from "../../rules/ground/figures";
import type { GroundBattle, GroundUnit } from "../../rules/ground/state";
import { commandButton } from "../cards/controls";
import { warning } from "../cards/notices";
import { whisper } from "../chat/whisper";
import type { FightView } from "../fight";
import { GM } from "../people";
import { write } from "../store";
import { amountIn, setMarked, tokenOn } from "../sync/tokens";
import { t } from "../text";

// The battle keeps HP and headings, and borrows each token's bar and rotation to show them.

const DEGREES_PER_HEADING = 45;

const amount = v.union([v.string(), v.number()]);
/** What the token had before the event, and the HP last written to it. */
const loanSchema = v.object({
  value: amount,
  max: amount,
  link: v.string(),
  open: v.boolean(),
  rotation: amount,
  shown: v.number(),
});

interface Holder {
  readonly unit: GroundUnit;
  readonly token: Roll20.Graphic;
  readonly loan: v.InferOutput<typeof loanSchema> | null;
}

function holdersIn({ fight, view }: FightView<GroundBattle>): Holder[] {
  return view.battle.units.flatMap((unit) => {
    const token = tokenOn(fight, unit.id);
    return token
      ? [{ unit, token, loan: readOr(loanSchema, fight.ledger.records, keyFor("loan", unit.id), null) }]
      : [];
  });
}

/** The correction that a changed bar asks for, if the rules can make it. */
function correctionOf({ fight }: FightView, { unit, token, loan }: Holder): Command | undefined {
  const hp = Math.max(0, amountIn(token, fight.bar));
  const command: Command = { type: "correct", unit: unit.id, hp, override: true };
  return loan && hp !== loan.shown && hp !== unit.hp && check(fight.battle, command).ok ? command : undefined;
}

/** Only the GM can have changed an NPC's bar. */
export function readBars(fightView: FightView<GroundBattle>): Command[] {
  const npcs = holdersIn(fightView).filter(({ unit }) => fightView.view.isNpc(unit.id));
  return npcs.flatMap((holder) => correctionOf(fightView, holder) ?? []);
}

export function writeBars(fightView: FightView<GroundBattle>): void {
  const { fight, view } = fightView;
  const { bar } = fight;
  const changes: Changes = {};
  for (const holder of holdersIn(fightView)) {
    const { unit, token, loan } = holder;
    const command = correctionOf(fightView, holder);
    if (command)
      whisper(
        GM,
        warning(
          t("roll20.ground.barChanged", { unit: unit.name }),
          commandButton(fight, { label: t("roll20.ground.setHp", command), command }),
        ),
      );

    const own = loan ?? {
      value: token.get(`bar${bar}_value`),
      max: token.get(`bar${bar}_max`),
      link: token.get(`bar${bar}_link`),
      open: Boolean(token.get(`showplayers_bar${bar}`)),
      rotation: token.get("rotation"),
    };
    if (loan?.shown !== unit.hp) changes[keyFor("loan", unit.id)] = JSON.stringify({ ...own, shown: unit.hp });
    // Unlinked first, or the event's HP would be written to the character's sheet.
    if (!loan || token.get(`bar${bar}_link`)) token.set({ [`bar${bar}_link`]: "", [`showplayers_bar${bar}`]: true });
    const max = fullHp(view.battle, unit);
    if (amountIn(token, bar) !== unit.hp || Number(token.get(`bar${bar}_max`)) !== max)
      token.set({ [`bar${bar}_value`]: unit.hp, [`bar${bar}_max`]: max });
    const rotation =
      isPresent(unit) && unit.heading !== null && turningOf(view.battle, unit)
        ? unit.heading * DEGREES_PER_HEADING
        : undefined;
    if (rotation !== undefined && Number(token.get("rotation")) !== rotation) token.set({ rotation });
  }
  write("battle", changes);
}

export function returnBars(fightView: FightView<GroundBattle>): void {
  const { bar } = fightView.fight;
  for (const { unit, token, loan } of holdersIn(fightView)) {
    if (!loan) continue;
    // A wreck that stayed marked would be out of the next event before it began.
    if (!isActive(unit)) setMarked(token, false);
    const { value, max, link, open, rotation } = loan;
    token.set({ [`bar${bar}_value`]: value, [`bar${bar}_max`]: max, [`showplayers_bar${bar}`]: open });
    token.set({ [`bar${bar}_link`]: link, ...(fightView.view.battle.options.facing && { rotation }) });
  }
}
