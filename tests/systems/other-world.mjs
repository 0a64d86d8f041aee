const weapon = (name, band) => ({ name, type: "weapon", system: { bulk: 1, range: { label: "Range", band } } });
const power = (name, target) => ({ name, type: "power", system: { cost: 2, reach: target } });

/** The items of a made-up game that has bands, free text and numbers for ranges. */
export const ITEMS = {
  Brenna: [weapon("Axe", "engaged"), weapon("Sling", "Short"), { name: "Rope", type: "gear", system: { bulk: 1 } }],
  Ysolde: [
    power("Spark", "<p>One nearby enemy</p>"),
    power("Storm", "1d3 nearby enemies"),
    power("Comet", "One far away enemy"),
    power("Ward", "You"),
  ],
  Pip: [5, 30, 120].map((metres) => ({ name: `Gun ${metres}`, type: "gun", system: { distance: metres } })),
  Goblin: [weapon("Claws", "engaged"), weapon("Spit", "odd")],
};

/** Its wounds count up, and its items roll with `roll`. A roll is noted in `rolled`, or cancelled while `cancels`. */
export const OTHER_SYSTEM = {
  id: "starfall",
  version: "2.1.0",
  title: "Starfall",
  script: `globalThis.rolled = [];
    CONFIG.Item.documentClass.prototype.roll = function () {
      if (globalThis.cancels) return false;
      globalThis.rolled.push(this.name);
    };`,
};

export function giveWounds({ actors }) {
  for (const actor of actors) actor.system = { level: 3, wounds: { value: 0, max: 6 } };
}
