import { resolve } from "./chat.mjs";
import { callAbility } from "./sheets.mjs";

const matches = (text, wanted) => (wanted instanceof RegExp ? wanted.test(text) : text === wanted);

/** Someone at the table. They can click only the buttons that chat has shown them. */
export class Person {
  selected = [];
  #read = 0;

  constructor(game, player) {
    Object.assign(this, { game, player, id: player.id });
  }

  get inbox() {
    return this.game.chat.filter(({ to }) => !to || to.includes(this.id));
  }

  /** The text of all that they have been shown since they last looked. */
  news() {
    const { inbox } = this;
    const unread = inbox.slice(this.#read);
    this.#read = inbox.length;
    return unread.map(({ text }) => text).join("\n");
  }

  get last() {
    return this.inbox.at(-1);
  }

  connect(online) {
    this.player.values._online = online;
    this.game.fire("change:player:_online", this.player.facade);
    return this;
  }

  select(...things) {
    this.selected = things.map((thing) => (typeof thing === "string" ? this.game.token(thing) : thing));
    return this;
  }

  say(content) {
    const selected = this.selected.map((thing) => ({ _id: thing.id, _type: thing.get("_type") }));
    const message = {
      type: content.startsWith("!") ? "api" : "general",
      who: this.player.get("_displayname"),
      playerid: this.id,
      content,
    };
    this.game.fire("chat:message", selected.length > 0 ? { ...message, selected } : message);
    return this;
  }

  /** The newest button with that label, and if `part` is given, with that in its command or hint. */
  button(label, part = "") {
    const isWanted = (button) => matches(button.label, label) && `${button.command} ${button.hint}`.includes(part);
    const found = this.inbox.findLast(({ buttons }) => buttons.some(isWanted))?.buttons.find(isWanted);
    if (!found) throw new Error(`No button ${label} ${part} was shown. The last message: ${this.last?.text}`);
    return found;
  }

  click(button, answers = {}) {
    const [command, call] = resolve((button.command ? button : this.button(button)).command, answers).split("\r");
    this.say(command);
    return call ? callAbility(this, call) : this;
  }

  /** Fills in the card that was shown last. A field asks for its value, unless its options are laid out. */
  fill(fields) {
    for (const [label, value] of Object.entries(fields)) {
      const asking = this.last.buttons.find(
        (each) => each.label === `${label}…` || each.label.startsWith(`${label}: `),
      );
      if (asking) this.click(asking, { [/[?@]\{(?:target\|)?([^|}]*)/.exec(asking.command)[1]]: value });
      else this.click(this.last.buttons.find((each) => [value, `✓ ${value}`].includes(each.label)));
    }
    return this;
  }

  /** Clicks one button after another. An object is for `fill`. */
  follow(...steps) {
    for (const step of steps) {
      if (step.constructor === Object && !step.command) this.fill(step);
      else this.click(...[step].flat());
    }
    return this;
  }
}
