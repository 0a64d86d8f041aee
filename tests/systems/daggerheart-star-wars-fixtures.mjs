// Made-up items in the shapes that Daggerheart 2 and Star Wars FFG 2 store.

const action = (name, fields) => ({
  _id: name,
  name,
  type: "effect",
  actionType: "action",
  range: "",
  description: "",
  target: { type: "any", amount: null },
  ...fields,
});
const attack = (range, name = "Attack") => action(name, { type: "attack", range, roll: { type: "attack" } });
const withActions = (name, type, system, actions) => ({
  name,
  type,
  system: { ...system, actions: Object.fromEntries(actions.map((one) => [one._id, one])) },
});

export const daggerheart = {
  action,
  attack,
  cast: (range, fields) => action("Cast", { type: "attack", range, roll: { type: "spellcast" }, ...fields }),
  weapon: (name, range, system) =>
    withActions(name, "weapon", { equipped: true, attack: attack(range), ...system }, []),
  card: (name, actions, system) => withActions(name, "domainCard", { type: "spell", ...system }, actions),
  feature: (name, featureForm, actions, system) => withActions(name, "feature", { featureForm, ...system }, actions),
};

export const starWars = {
  weapon: (name, skill, range, system) => ({
    name,
    type: "weapon",
    system: { skill: { value: skill }, range: { value: range, adjusted: "Short" }, ...system },
  }),
};
