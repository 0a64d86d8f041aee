import type { Command } from "../../engine/command";
import type { Button, Control, Figure, Menu } from "../../presentation/controls";
import { element, type Content, type Html } from "../chat/html";
import { link } from "../chat/links";
import { aside, button, caption, card, line, note, paged, section, strong } from "../chat/widgets";
import type { Fight } from "../fight";
import { t } from "../text";

const MOST_PIPS = 8;
const MENU_PAGE_LENGTH = 20;

export const fightLink = ({ number }: Fight, verb: string, values: object = {}): Html =>
  link(verb, { fight: number, ...values });

export const turnStamp = ({ battle }: Fight): string => `${battle.round}_${battle.turn.current}`;

/** A button that ends a turn names it, since a second click would end the next one. */
export function commandLink(fight: Fight, command: Command, more: object = {}): Html {
  const endsTurn = command.type === "endTurn" || command.type === "endPhase";
  return fightLink(fight, "do", { command, ...(endsTurn && { turn: turnStamp(fight) }), ...more });
}

export function commandButton(fight: Fight, { label, command, pressed, primary }: Button): Html {
  return button(label, commandLink(fight, command), pressed ? "pressed" : primary ? "primary" : "plain");
}

export const opening = (label: string): string => t("roll20.opens", { label });

/** A menu of up to `most` entries is laid out. A longer one is a button, which `linkTo` makes open it. */
export function controlsBlock(
  fight: Fight,
  controls: readonly Control[],
  most: number,
  linkTo: (index: number) => Html,
): Content {
  const menus = controls.map(
    (control) =>
      "entries" in control &&
      control.entries.length <= most && [
        caption(control.label),
        line(control.entries.map((entry) => commandButton(fight, entry))),
      ],
  );
  const buttons = controls.map((control, index) =>
    "entries" in control
      ? !menus[index] && button(opening(control.label), linkTo(index))
      : commandButton(fight, control),
  );
  return [menus, line(buttons)];
}

export function menuCard(
  fight: Fight,
  subtitle: string,
  menu: Menu,
  leaf: number,
  linkTo: (leaf: number) => Html,
): Html {
  const { shown, pager } = paged(menu.entries, leaf, linkTo, MENU_PAGE_LENGTH);
  return card({ title: menu.label, subtitle }, section(line(shown.map((entry) => commandButton(fight, entry))), pager));
}

function valueOf({ value, pips }: Figure): Content {
  if (!pips || pips.total > MOST_PIPS || pips.total === 0) return strong(value);
  const dots = "●".repeat(pips.filled) + "○".repeat(Math.max(0, pips.total - pips.filled));
  return pips.total > 2 ? [dots, " ", strong(String(pips.filled))] : dots;
}

/** Short figures run on in a line; one that is only a note has a line of its own. */
export function figuresBlock(figures: readonly Figure[]): Content {
  const short = figures
    .filter(({ value }) => value)
    .map((figure) =>
      element(
        "span",
        "display:inline-block;margin-right:9px",
        aside(figure.label, " "),
        valueOf(figure),
        figure.note && aside(` (${figure.note})`),
      ),
    );
  return [line(short), figures.map((figure) => !figure.value && note(strong(figure.label, ": "), figure.note))];
}
