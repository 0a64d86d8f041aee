import * as v from "valibot";
import { keyFor, readOr, type Changes } from "../../authority/records";
import { isActive, isPresent } from "../../engine/battle";
import { nameOf } from "../../presentation/perspective";
import { wordProblem } from "../../presentation/wording";
import { check } from "../../rules";
import type { GroundBattle, GroundUnit } from "../../rules/ground/state";
import { fullHp, turningOf } from "../../rules/ground/stats";
import type { Command } from "../../rules/rule-sets";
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

type Loan = v.InferOutput<typeof loanSchema>;

interface Member {
  readonly unit: GroundUnit;
  readonly token: Roll20.Graphic;
  readonly loan: Loan | null;
}

function membersOf({ fight, view }: FightView<GroundBattle>): Member[] {
  return view.battle.units.flatMap((unit) => {
    const token = tokenOn(fight, unit.id);
    const loan = readOr(loanSchema, fight.ledger.records, keyFor("loan", unit.id), null);
    return token ? [{ unit, token, loan }] : [];
  });
}

/** The correction that a changed bar asks for, if the rules can make it. */
function correctionOf({ fight }: FightView, { unit, token, loan }: Member): Command | undefined {
  const hp = Math.max(0, amountIn(token, fight.bar));
  const command: Command = { type: "correct", unit: unit.id, hp, override: true };
  return loan && hp !== loan.shown && hp !== unit.hp && check(fight.battle, command).ok ? command : undefined;
}

/** Only the GM can have changed an NPC's bar. */
export function readBars(fightView: FightView<GroundBattle>): Command[] {
  const npcs = membersOf(fightView).filter(({ unit }) => fightView.view.isNpc(unit.id));
  return npcs.flatMap((member) => correctionOf(fightView, member) ?? []);
}

/** A player may have changed their own bar, so the GM decides. HP alone brings no wreck back. */
function offerCorrection(fightView: FightView, member: Member): void {
  const { unit, token, loan } = member;
  if (loan && !isPresent(unit) && amountIn(token, fightView.fight.bar) > loan.shown)
    whisper(GM, warning(wordProblem(fightView.view, { code: "unitGone", unit: unit.id })));
  const command = correctionOf(fightView, member);
  if (!command) return;
  const accept = commandButton(fightView.fight, { label: t("roll20.ground.setHp", command), command });
  whisper(GM, warning(t("roll20.ground.barChanged", { unit: nameOf(fightView.view, unit.id) }), accept));
}

function borrow(token: Roll20.Graphic, bar: Roll20.Bar): Omit<Loan, "shown"> {
  return {
    value: token.get(`bar${bar}_value`),
    max: token.get(`bar${bar}_max`),
    link: token.get(`bar${bar}_link`),
    open: Boolean(token.get(`showplayers_bar${bar}`)),
    rotation: token.get("rotation"),
  };
}

function showHp({ fight: { bar }, view }: FightView<GroundBattle>, { unit, token, loan }: Member): void {
  // Unlinked first, or the event's HP would be written to the character's sheet.
  if (!loan || token.get(`bar${bar}_link`)) token.set({ [`bar${bar}_link`]: "", [`showplayers_bar${bar}`]: true });
  const max = fullHp(view.battle, unit);
  if (amountIn(token, bar) !== unit.hp || Number(token.get(`bar${bar}_max`)) !== max)
    token.set({ [`bar${bar}_value`]: unit.hp, [`bar${bar}_max`]: max });
}

function showHeading(battle: GroundBattle, { unit, token }: Member): void {
  if (!isPresent(unit) || unit.heading === null || !turningOf(battle, unit)) return;
  const rotation = unit.heading * DEGREES_PER_HEADING;
  if (Number(token.get("rotation")) !== rotation) token.set({ rotation });
}

export function writeBars(fightView: FightView<GroundBattle>): void {
  const changes: Changes = {};
  for (const member of membersOf(fightView)) {
    const { unit, token, loan } = member;
    offerCorrection(fightView, member);
    const borrowed = loan ?? borrow(token, fightView.fight.bar);
    if (loan?.shown !== unit.hp) changes[keyFor("loan", unit.id)] = JSON.stringify({ ...borrowed, shown: unit.hp });
    showHp(fightView, member);
    showHeading(fightView.view.battle, member);
  }
  write("battle", changes);
}

export function returnBars(fightView: FightView<GroundBattle>): void {
  const { bar } = fightView.fight;
  for (const { unit, token, loan } of membersOf(fightView)) {
    if (!loan) continue;
    // A wreck that stayed marked would be out of the next event before it began.
    if (!isActive(unit)) setMarked(token, false);
    const { value, max, link, open, rotation } = loan;
    token.set({ [`bar${bar}_value`]: value, [`bar${bar}_max`]: max, [`showplayers_bar${bar}`]: open });
    token.set({ [`bar${bar}_link`]: link, ...(fightView.view.battle.options.facing && { rotation }) });
  }
}
