// Invented items in the shapes of 13th Age, Ryuutama and Forbidden Lands.

const asValues = (fields) => Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, { value }]));

export const thirteenthAge = {
  power: (name, fields) => ({
    name,
    type: "power",
    system: asValues({ actionType: "standard", powerType: "power", range: null, quantity: null, ...fields }),
  }),
  /** `bonus` is `m` for melee, `r` for ranged and `a` for arcane. */
  attack: (bonus) => `[[d20 + @str.mod + @std + @atk.${bonus}.bonus]] vs. AC`,
  action: (name, targets) => ({
    name,
    type: "action",
    system: asValues({ attack: `[[d20+7]] vs. AC${targets ? ` (${targets})` : ""}` }),
  }),
};

export const ryuutama = {
  weapon: (name, category, modifiers = []) => ({
    name,
    type: "weapon",
    system: { category: { value: category }, modifiers },
  }),
  spell: (name, range, target = "1 person", cast = "normal") => ({
    name,
    type: "spell",
    system: { spell: { range: { value: range }, target: { custom: target }, activation: { cast, mental: 2 } } },
  }),
};

export const forbiddenLands = {
  weapon: (name, category, range, { state = "equipped", bonus = 2 } = {}) => ({
    name,
    type: "weapon",
    system: { category, range, bonus: { value: bonus, max: 2 } },
    flags: { "forbidden-lands": { state } },
  }),
  monsterAttack: (name, range) => ({ name, type: "monsterAttack", system: { range } }),
  spell: (name, range, spellType = "SPELL.SPELL") => ({ name, type: "spell", system: { range, spellType, rank: 2 } }),
  /** Each is `[value, max]`. */
  attributes: (given) => ({
    attribute: Object.fromEntries(
      Object.entries({
        strength: [4, 4],
        agility: [3, 3],
        wits: [3, 3],
        empathy: [2, 2],
        health: [0, 0],
        ...given,
      }).map(([name, [value, max]]) => [name, { value, max }]),
    ),
  }),
};
