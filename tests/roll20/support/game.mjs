import { keyFor } from "../../../src/authority/records";
import { DEFAULT_SETUP } from "../../../src/authority/scene-setup";
import { expect, onTestFinished } from "vitest";
import { summarize } from "../../../src/public-engine";
import { openLedger } from "../../../src/authority/ledger";
import { Person } from "./person.mjs";
import { Sandbox } from "./sandbox.mjs";

const BY_HAND = JSON.stringify({ ...DEFAULT_SETUP, selfSeating: false });

/** A game with a GM, two players, one page, and the script running. */
export class Game extends Sandbox {
  /** Unless the page `isNew`, its GM has chosen to seat every unit by hand, so that a test says where each stands. */
  constructor({ release = "classic", page = {}, state, isNew = false } = {}) {
    super(release);
    onTestFinished(() => expect(this.faults).toEqual([]));
    this.page = this.add("page", { name: "Forest road", width: 30, height: 20, ...page });
    this.campaign.set({ playerpageid: this.page.id });
    [this.gm, this.alice, this.bob] = ["Morgan", "Alice", "Bob the Bold"].map((name) => this.join(name));
    this.gms.add(this.gm.id);
    this.restart(state);
    if (!state && !isNew) this.store({ [keyFor("setup", this.page.id)]: BY_HAND });
  }

  join(name) {
    return new Person(this, this.add("player", { _displayname: name, _lastpage: this.page.id }));
  }

  /** Puts a token on the page, and with an `initiative` in the tracker. Its player controls it through a character. */
  place({ name, id, player, initiative, at: [left, top] = [35, 35], ...rest }) {
    const represents = player
      ? this.add("character", { name: `Sheet ${this.things.size}`, controlledby: player.id }).id
      : "";
    const looks = { width: 70, height: 70, showname: true, showplayers_name: true };
    const token = this.add(
      "graphic",
      { _pageid: this.page.id, layer: "objects", name, represents, left, top, ...looks, ...rest },
      id,
    );
    if (initiative !== undefined)
      this.rows = [...this.rows, { id: token.id, pr: initiative, custom: "", _pageid: this.page.id }];
    return token;
  }

  token(name) {
    const token = this.all("graphic").find((graphic) => graphic.get("name") === name);
    if (!token) throw new Error(`There is no token "${name}".`);
    return token;
  }

  spot(name) {
    return ["left", "top"].map((property) => this.token(name).get(property));
  }

  /** The last point is where it is dropped, and the others are waypoints. */
  drag(name, ...points) {
    const [left, top] = points.at(-1);
    this.change(this.token(name), { left, top, lastmove: [this.spot(name), ...points.slice(0, -1)].join() });
  }

  get rows() {
    return JSON.parse(this.campaign.get("turnorder") || "[]");
  }

  set rows(rows) {
    this.change(this.campaign, { turnorder: JSON.stringify(rows) });
  }

  /** The tracker from the top, by name. */
  get tracker() {
    return this.rows.map(({ id, custom }) => this.things.get(id)?.get("name") ?? (custom || id));
  }

  /** The tracker's own buttons. Stepping onto a custom row applies its formula. */
  step(way = 1) {
    const { rows } = this;
    const [top, ...rest] = [...rows.slice(way), ...rows.slice(0, way)];
    this.rows = [way > 0 && top.formula ? { ...top, pr: Number(top.pr) + Number(top.formula) } : top, ...rest];
  }

  get battle() {
    return openLedger(this.records).ledger.battle;
  }

  get summary() {
    return summarize(this.battle);
  }

  unit(name) {
    const [{ battle }, token] = [this, this.token(name)];
    return { ...battle.units.find(({ id }) => id === token.id), ...summarize(battle).units[token.id] };
  }

  get awaiting() {
    return this.summary.awaiting.map((id) => this.things.get(id).get("name"));
  }

  get drawings() {
    return ["path", "pathv2", "text"].flatMap((type) => this.all(type)).filter((thing) => thing.get("layer") === "map");
  }
}
