import * as v from "valibot";
import { keyFor, unitRecords, type Changes } from "../../authority/records";
import { isActive, isPresent } from "../../engine/battle";
import { nameOf } from "../../presentation/perspective";
import { wordProblem } from "../../presentation/wording";
import { check, type Command } from "../../rules";
import type { GroundBattle, GroundUnit } from "../../rules/ground/state";
import { fullHp, turningOf } from "../../rules/ground/stats";
import { commandButton } from "../cards/controls";
import { whisper } from "../chat/whisper";
import { warning } from "../chat/widgets";
import type { Fight, FightView } from "../fight";
import { controllersOf, GM } from "../people";
import { write } from "../store";
import { amountIn, setMarked, withTokens, type UnitToken } from "../sync/tokens";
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

type Member = UnitToken<GroundUnit> & { readonly loan: Loan | undefined };

const loanIn = unitRecords("loan", loanSchema);

function membersOf({ fight, view }: FightView<GroundBattle>): Member[] {
  const { records } = fight.ledger;
  return withTokens(fight, view.battle.units).map(({ unit, token }) => ({
    unit,
    token,
    loan: loanIn(records, unit.id),
  }));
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
  const isLinked = !!token.get(`bar${bar}_link`);
  if (isLinked) token.set({ [`bar${bar}_link`]: "" });
  const max = fullHp(view.battle, unit);
  const opened = (!loan || isLinked) && { [`showplayers_bar${bar}`]: true };
  if (opened || amountIn(token, bar) !== unit.hp || Number(token.get(`bar${bar}_max`)) !== max)
    token.set({ [`bar${bar}_value`]: unit.hp, [`bar${bar}_max`]: max, ...opened });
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
    const turned = fightView.view.battle.options.facing && { rotation };
    token.set({ [`bar${bar}_value`]: value, [`bar${bar}_max`]: max, [`showplayers_bar${bar}`]: open, ...turned });
    if (token.get(`bar${bar}_link`) !== link) token.set({ [`bar${bar}_link`]: link });
  }
}

// A unit's player controls its token. The GM may change either, and the other follows.

const handedIn = unitRecords("handed", v.nullable(v.string()));

/** Whether the unit's player is the one it had when it last agreed with its token. */
const hasSamePlayer = ({ ledger }: Fight, { id, player }: GroundUnit): boolean =>
  player === (handedIn(ledger.records, id) ?? null);

/** A player who has no user here controls nothing. */
const userOf = ({ player }: GroundUnit): string => getObj("player", player ?? "")?.id ?? "";

const agrees = ({ unit, token }: UnitToken<GroundUnit>): boolean =>
  userOf(unit) ? controllersOf(token).includes(userOf(unit)) : controllersOf(token).length === 0;

export function readControllers({ fight, view }: FightView<GroundBattle>): Command[] {
  return withTokens(fight, view.battle.units.filter(isPresent))
    .filter((member) => hasSamePlayer(fight, member.unit) && !agrees(member))
    .map(({ unit, token }) => ({
      type: "assign",
      units: [unit.id],
      player: controllersOf(token)[0] ?? null,
      seen: [],
    }));
}

/** A character's list counts for all of its tokens, so a token that shares one lets go of it. */
export function handOverTokens({ fight, view }: FightView<GroundBattle>): void {
  const members = withTokens(fight, view.battle.units.filter(isPresent));
  const changes: Changes = {};
  for (const member of members.filter(({ unit }) => !hasSamePlayer(fight, unit))) {
    const { unit, token } = member;
    changes[keyFor("handed", unit.id)] = JSON.stringify(unit.player);
    if (agrees(member)) continue;
    const [controlledby, represents] = [userOf(unit), token.get("represents")];
    const isShared = members.some((other) => other !== member && other.token.get("represents") === represents);
    const character = isShared ? undefined : getObj("character", represents);
    if (character) character.set({ controlledby });
    else token.set({ represents: "", controlledby });
  }
  write("battle", changes);
}
