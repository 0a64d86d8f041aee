import * as v from "valibot";
import { ruleOnPermitted } from "../../authority/permission";
import type { Unit } from "../../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../../engine/command";
import { turnKey } from "../../engine/turns";
import { idsIn } from "../../engine/vocabulary";
import { nameOf } from "../../presentation/perspective";
import type { Button, Control, Stat } from "../../presentation/presenter";
import { sideColor } from "../../presentation/sides";
import { phaseName } from "../../presentation/status-view";
import { stateWords } from "../../presentation/unit-view";
import type { Command } from "../../rules";
import { rulesScreen } from "../../screens/reference";
import { link, writeLink, type Rest, type ValuesFor, type VerbOn, type WithBlanks } from "../chat/links";
import {
  aside,
  button,
  caption,
  element,
  entity,
  line,
  markupOf,
  note,
  strong,
  type Content,
  type Heading,
  type Html,
} from "../chat/widgets";
import type { Fight, FightView } from "../fight";
import type { PageContext } from "../pages";
import { rollLine } from "../sheets/characters";
import { t } from "../text";

const MAX_PIPS = 8;
const INLINE_STAT = "display:inline-block;margin-right:9px";

export const fightLink = <Name extends VerbOn<"fight">>(
  { number }: Fight,
  verb: Name,
  ...[values]: Rest<ValuesFor<Name, "fight">>
): Html => writeLink(verb, { fight: number, ...values });

export const pageLink = <Name extends VerbOn<"page">>(
  { page }: PageContext,
  verb: Name,
  ...[values]: Rest<ValuesFor<Name, "page">>
): Html => writeLink(verb, { page: page.id, ...values });

export const headingOf = ({ view }: FightView, unit: Unit): Heading => ({
  title: nameOf(view, unit.id),
  subtitle: `${phaseName(view)} · ${stateWords(view, unit)}`,
  color: sideColor(view, unit.side),
});

export type CommandForm = WithBlanks<Command> | ReceivedCommand;

/** A link's second line, which the browser of whoever clicks it rolls. So the sheet can ask its questions. */
export const thenRoll = (href: Html, roll: string): Html => ({ markup: href.markup + entity("\r") + markupOf(roll) });

/** Nothing can stop a link's roll, so only an attack that would now be accepted, and made at once, has one. */
function rollOf(fight: Fight, command: CommandForm, override: boolean): string | undefined {
  const { unit, item } = v.parse(v.looseObject({}), command);
  const roll = typeof unit === "string" && rollLine(fight, unit, item);
  const asked = roll && v.parse(receivedSchema, { ...command, override });
  const ruling = asked && ruleOnPermitted(fight.battle, asked, fight.setup.enforcement);
  const isMade = ruling && ruling.ok && !ruling.verdict.hazards && idsIn(ruling.verdict.provokes).length === 0;
  return isMade ? roll : undefined;
}

/** A button that ends a turn names it, since a second click would end the next one. */
export function commandLink(
  fight: Fight,
  command: CommandForm,
  more?: Omit<ValuesFor<"do", "fight">, "command">,
): Html {
  const endsTurn = ["endTurn", "endPhase", "nextRound"].includes(command.type);
  const roll = "item" in command && rollOf(fight, command, more?.overrule !== undefined);
  const values = { command, ...(endsTurn && { turn: turnKey(fight.battle) }), ...more };
  return roll ? thenRoll(fightLink(fight, "do", { ...values, rolls: true }), roll) : fightLink(fight, "do", values);
}

export function commandButton(
  fight: Fight,
  { label, command, pressed, primary }: Omit<Button, "command"> & { command: CommandForm },
): Html {
  const tone = primary ? "primary" : "plain";
  return button(label, commandLink(fight, command), pressed ? "pressed" : tone);
}

export const menuButton = (): Html => button(t("roll20.menu"), link("menu"), "quiet");

export const undoButton = (fight: Fight): Html => button(t("tool.undo"), commandLink(fight, { type: "undo" }), "quiet");

export const referenceButtons = (page?: string): Content => [
  page && button(t("tool.rules"), link("screen", { page, ...rulesScreen() }), "quiet"),
  button(t("roll20.help.title"), link("help"), "quiet"),
];

/** The label of a button that opens a card or asks a question. */
export const opening = (label: string): string => t("roll20.opens", { label });

/** Whose controls they are: a prompt's, by its index, or a unit's corrections. */
export type ControlsOwner = { readonly prompt?: number; readonly unit?: string };

/** A menu of up to `max` entries is laid out. A longer one is a button that opens it as a card, by its owner. */
export function controlsBlock(
  fight: Fight,
  controls: readonly Control[],
  owner?: ControlsOwner,
  max?: number,
): Content {
  const menus: Content[] = [];
  const buttons: Html[] = [];
  for (const [index, control] of controls.entries()) {
    if (!("entries" in control)) buttons.push(commandButton(fight, control));
    else if (max && control.entries.length > max)
      buttons.push(button(opening(control.label), fightLink(fight, "choices", { ...owner, index })));
    else menus.push(caption(control.label), line(control.entries.map((entry) => commandButton(fight, entry))));
  }
  return [menus, line(buttons)];
}

function valueOf({ value, pips }: Stat): Content {
  if (!pips || pips.total > MAX_PIPS || pips.total === 0) return strong(value);
  const dots = "●".repeat(pips.filled) + "○".repeat(Math.max(0, pips.total - pips.filled));
  return pips.total > 2 ? [dots, " ", strong(String(pips.filled))] : dots;
}

/** Short stats run on in a line; one that is only a note has a line of its own. */
export function statsBlock(stats: readonly Stat[]): Content {
  const inline = (stat: Stat): Html =>
    element("span", INLINE_STAT, aside(stat.label, " "), valueOf(stat), stat.note && aside(` (${stat.note})`));
  const short = stats.filter(({ value }) => value).map(inline);
  return [line(short), stats.map((stat) => !stat.value && note(strong(stat.label, ": "), stat.note))];
}
