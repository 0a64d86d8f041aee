// Roll20's objects, with only the properties that its documentation lists. A leading underscore means read-only.

const boxed = { _pageid: "", layer: "", left: 0, top: 0, width: 0, height: 0, rotation: 0, controlledby: "" };
const stroked = { fill: "transparent", stroke: "#000000", stroke_width: 5 };
const bars = [1, 2, 3].flatMap((bar) => [
  ...["value", "max", "link"].map((part) => [`bar${bar}_${part}`, ""]),
  [`showplayers_bar${bar}`, false],
]);

const nameplate = { imgsrc: "", name: "", showname: false, showplayers_name: false };

const DEFAULTS = {
  campaign: { turnorder: "", initiativepage: false, playerpageid: false, _release: undefined, _token_markers: "[]" },
  player: { _displayname: "", _online: true, _lastpage: "" },
  character: { name: "", controlledby: "" },
  attribute: { _characterid: "", name: "", current: "", max: "" },
  macro: { _playerid: "", name: "", action: "", visibleto: "", istokenaction: false },
  ability: { _characterid: "", name: "", action: "", istokenaction: false },
  page: { name: "", width: 25, height: 25, snapping_increment: 1, grid_type: "square", _zorder: "" },
  graphic: { ...boxed, ...Object.fromEntries(bars), ...nameplate, represents: "", statusmarkers: "", lastmove: "" },
  text: { ...boxed, text: "", font_size: 16, font_family: "Arial", color: "rgb(0, 0, 0)" },
  path: { ...boxed, ...stroked, _path: "", scaleX: 1, scaleY: 1 },
  handout: { name: "", inplayerjournals: "", notes: null },
  pathv2: { _pageid: "", layer: "", rotation: 0, ...stroked, x: 0, y: 0, shape: "", points: "" },
};

export class Thing {
  #world;

  constructor(world, type, id, given) {
    this.#world = world;
    this.id = id;
    this.values = { _id: id, _type: type, ...DEFAULTS[type] };
    for (const [name, value] of Object.entries(given)) this.#write(name, value, true);
  }

  #keyOf(name) {
    const key = name in this.values ? name : `_${name}`;
    if (!(key in this.values)) throw new Error(`A ${this.values._type} has no property "${name}".`);
    return key;
  }

  #write(name, value, isNew) {
    const key = this.#keyOf(name);
    if (key.startsWith("_") && !isNew) throw new Error(`"${name}" is read-only.`);
    // The database behind the sandbox throws on these.
    if (value === undefined || Number.isNaN(value) || typeof value === "object")
      throw new Error(`"${name}" cannot be ${value}.`);
    this.values[key] = value;
  }

  get(name) {
    return this.values[this.#keyOf(name)];
  }

  /** A linked bar writes through to the character's attribute. */
  set(changes) {
    for (const [name, value] of Object.entries(changes)) {
      const [, bar, part] = /^bar(\d)_(value|max)$/.exec(name) ?? [];
      const attribute = bar && this.#world.get(this.get(`bar${bar}_link`));
      if (attribute) attribute.set({ [part === "max" ? "max" : "current"]: value });
      this.#write(name, value, false);
    }
  }

  remove() {
    this.#world.delete(this.id);
  }

  /** All that a script can reach of it. */
  get facade() {
    return {
      id: this.id,
      get: (name) => this.get(name),
      set: (changes) => this.set(changes),
      remove: () => this.remove(),
    };
  }
}
