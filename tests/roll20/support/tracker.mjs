import { Game } from "./game.mjs";

export const FOUR = { Anwen: 18, Ogre: 14, Bryn: 12, Wolf: 5 };
export const COUNTER = { id: "-1", custom: "Round", pr: 1, formula: "+1" };

const LABELS = { sides: "A side at a time", popcorn: /^Popcorn/, free: /^Free/ };

export const rotated = (rows, by) => [...rows.slice(by), ...rows.slice(0, by)];

/** A game in which the GM and other scripts work the tracker. Alice plays Anwen, and Bob plays Bryn. */
export class TrackedGame extends Game {
  constructor(initiatives = FOUR) {
    super({ page: { width: 12, height: 10 } });
    for (const [name, initiative] of Object.entries(initiatives)) this.enter(name, initiative);
  }

  enter(name, initiative, rest = {}) {
    const player = { Anwen: this.alice, Bryn: this.bob }[name];
    const at = [35 + 70 * this.all("graphic").length, 35];
    return this.place({ name, player, initiative, at, bar1_value: 9, ...rest });
  }

  addRow(name, pr) {
    this.rows = [...this.rows, { id: this.token(name).id, pr, custom: "", _pageid: this.page.id }];
    return this;
  }

  setUp(turnOrder, rules = "Battle-Grid") {
    this.gm.say("!bz").follow(rules, "Page setup…");
    if (LABELS[turnOrder]) this.gm.follow("Options…", LABELS[turnOrder]);
    return this;
  }

  seat() {
    while (this.battle.round === 0) {
      const [id] = this.summary.awaiting;
      this.gm.say("!bz").follow("Units", this.things.get(id).get("name"), "Actions");
      this.gm.click(this.gm.button(/./, "type=seat"));
    }
    return this;
  }

  begin(turnOrder, rules) {
    this.setUp(turnOrder, rules).gm.click("Start the fight");
    if (this.battle.rules !== "ground") return this.seat();
    this.gm
      .select(...this.battle.units.map(({ name }) => name))
      .follow("Declare selected…", { Type: "Tank" }, "Set the ticked units");
    this.gm.select().click("Deploy all where they stand");
    if (this.battle.round === 0) this.gm.click("Approve all");
    return this;
  }

  /** As "2 Anwen". */
  get turn() {
    return `${this.battle.round} ${this.awaiting.join("+") || "nobody"}`;
  }

  /** The GM clicks End turn on the card of the first who is awaited. */
  endTurn() {
    const [name] = this.awaiting;
    this.gm.select(name).say("!bz").select();
    this.gm.click(this.gm.button(/./, `type=endTurn`));
    return this;
  }

  /** The running turn, and those that follow it. */
  play(count, onward = () => this.endTurn()) {
    return Array.from({ length: count }, (_, index) => (index > 0 && onward(), this.turn));
  }

  rowsWith(initiatives) {
    const { tracker } = this;
    return this.rows.map((row, place) => ({ ...row, pr: initiatives[tracker[place]] ?? row.pr }));
  }

  /** The rows of these names, in this order. */
  rowsOf(...names) {
    const { rows, tracker } = this;
    return names.map((name) => rows[tracker.indexOf(name)]);
  }

  /** What another script does on a command. It fires no event. */
  byScript(command, rows) {
    this.gm.say(command);
    this.campaign.set({ turnorder: JSON.stringify(rows) });
    this.wait();
    return this;
  }
}

export const down = (rows) => [...rows].sort((a, b) => b.pr - a.pr);
export const up = (rows) => [...rows].sort((a, b) => a.pr - b.pr);
