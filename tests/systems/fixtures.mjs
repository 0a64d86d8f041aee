// Items of our own, in the shape of each system's source data.

const item = (type, name, system) => ({ name, type, system });

export const activity = (type, fields = {}) => ({
  type,
  activation: { type: "action", override: false },
  range: { units: "self", override: false },
  target: { template: { type: "", units: "ft" }, override: false },
  ...fields,
});
const attack = (value, classification, fields) =>
  activity("attack", { attack: { type: { value, classification } }, ...fields });
const keyed = (activities) => Object.fromEntries(activities.map((entry, index) => [`act${index}`, entry]));

export const dnd5e = {
  attack,
  weapon: (name, category, { properties = [], range = {}, activities = [attack("", "")] } = {}) =>
    item("weapon", name, { type: { value: category }, properties, range, activities: keyed(activities) }),
  spell: (name, range, { template = {}, activation = "action", activities = [activity("save")], ...rest } = {}) =>
    item("spell", name, {
      level: 1,
      range,
      target: { template },
      activation: { type: activation },
      activities: keyed(activities),
      ...rest,
    }),
  feat: (name, ...activities) => item("feat", name, { activities: keyed(activities) }),
};

const monsterFeat = (name, ...activities) =>
  item("feat", name, { type: { value: "monster" }, activities: keyed(activities) });

/** A feature that casts a spell, and the actor's copy of that spell, which only an enchantment gives the new timing. */
export function castBy(name, timing, spell, fields) {
  const _id = name.replaceAll(" ", "").padEnd(16, "0");
  const activation = { type: timing, override: true };
  const changes = [{ key: "system.activation", mode: 5, value: JSON.stringify({ type: timing }) }];
  const cached = {
    ...spell,
    _id: `s${_id.slice(1)}`,
    system: { ...spell.system, method: "spell", prepared: 0 },
    flags: { dnd5e: { cachedFor: `.Item.${_id}.Activity.act0` } },
    effects: [{ type: "enchantment", changes }],
  };
  return [
    { ...monsterFeat(name, activity("cast", { activation, spell: { spellbook: false }, ...fields })), _id },
    cached,
  ];
}

const sparks = dnd5e.spell("Sparks", { value: "90", units: "ft" }, { activities: [attack("ranged", "spell")] });

export const WYRM = [
  dnd5e.weapon("Maul", "natural", { range: { reach: 10, units: "ft" } }),
  monsterFeat("Ash Breath", activity("save", { target: { template: { type: "cone", size: "60", units: "ft" } } })),
  monsterFeat("Lunge", activity("utility", { activation: { type: "legendary" } })),
  ...castBy("Spark Storm", "legendary", sparks),
  ...castBy("Old Magic", "action", sparks),
];

export const pf2e = {
  weapon: (name, range, traits = [], rest = {}) => item("weapon", name, { range, traits: { value: traits }, ...rest }),
  npcAttack: (name, range, traits = [], rest = {}) =>
    item("melee", name, { range, traits: { value: traits }, ...rest }),
  spell: (name, range, { area = null, time = "2", traits = [], overlays } = {}) =>
    item("spell", name, {
      level: { value: 2 },
      range: { value: range },
      area: area && { type: "cone", value: area },
      time: { value: time },
      traits: { value: traits },
      overlays,
    }),
};

export const shadowdark = {
  weapon: (name, type, range) => item("Weapon", name, { type, range, properties: [] }),
  npcAttack: (name, ranges, type = "NPC Attack") => item(type, name, { ranges }),
  spell: (name, range, description = "") => item("Spell", name, { range, tier: 1, description }),
};
