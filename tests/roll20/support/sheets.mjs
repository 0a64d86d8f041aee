// Characters on the D&D 2014 sheet and on others, and what a browser sends to the chat when one of them rolls.

let rowCount = 0;
const rowId = () => `-Nb${String(++rowCount).padStart(5, "0")}Xy-QwErTy012`;

/** A field that is left out has its default, for which the sheet makes no attribute. */
function addAttributes(game, character, fields, prefix = "") {
  for (const [name, current] of Object.entries(fields))
    game.add("attribute", { _characterid: character.id, name: prefix + name, current });
}

function addRow(game, character, section, fields) {
  const id = rowId();
  addAttributes(game, character, fields, `repeating_${section}_${id}_`);
  return id;
}

export const attributeOf = (game, characterId, name) =>
  game.all("attribute").find((each) => each.get("_characterid") === characterId && each.get("name") === name);

/** An attack with a `spell` also has a row among the spells, which it names in lower case. Returns a token's fields. */
export function hero(game, name, player, { hp = 30, attacks, ...fields }) {
  const character = game.add("character", { name, controlledby: player.id });
  addAttributes(game, character, { npc: "0", pbd_safe: "", ac: 15, hp, hp_temp: "", ...fields });
  for (const { spell, ...attack } of attacks) {
    const spellid = spell && addRow(game, character, `spell-${attack.spelllevel}`, spell).toLowerCase();
    addRow(game, character, "attack", { ...attack, ...(spell && { spellid }) });
  }
  const link = attributeOf(game, character.id, "hp").id;
  return { name, represents: character.id, bar1_link: link, bar1_value: hp, bar1_max: hp };
}

/** An NPC keeps a hero's `ac`, which means nothing. Its tokens have their own HP. */
export function npc(game, name, { hp = 7, actions, traits = [], ...fields }) {
  const character = game.add("character", { name });
  addAttributes(game, character, { npc: 1, npc_name: name, npc_challenge: "1/4", ac: 10, npc_ac: "15", ...fields });
  for (const action of actions) addRow(game, character, "npcaction", action);
  for (const trait of traits) addRow(game, character, "npctrait", trait);
  return { name, represents: character.id, bar1_value: String(hp), bar1_max: String(hp) };
}

export const npcAttack = (name, attack_range, attack_damage, attack_damagetype, more = {}) => ({
  ...{ name, attack_flag: "on", attack_tohit: "4", attack_range, attack_damage, attack_damagetype },
  ...more,
});

/** A character whose sheet the script cannot read. `abilities` are its token actions, by name. */
export function stranger(game, name, player, abilities) {
  const character = game.add("character", { name, controlledby: player?.id ?? "" });
  for (const [ability, action] of Object.entries(abilities))
    game.add("ability", { _characterid: character.id, name: ability, action, istokenaction: true });
  return { name, represents: character.id, bar1_value: 20, bar1_max: 20 };
}

function messageOf(game, id, ability) {
  const value = (name) => attributeOf(game, id, name)?.get("current");
  const [, row, button] = /^(repeating_.*_)(attack|attack_dmg|npc_action)$/.exec(ability.replace(/_dmg$/, "")) ?? [];
  const name = row && value(`${row}${button === "attack" ? "atkname" : "name"}`);
  if (!name) {
    if (!game.all("ability").some((each) => each.get("_characterid") === id && each.get("name") === ability))
      throw new Error(`No ability was found for %{${id}|${ability}}`);
    const content = `<rolltemplate class="dnd-2024"><div class="header__title">${ability.replace(/-/g, " ")}</div>`;
    return { type: "advancedroll", content, rolledByCharacterId: id };
  }
  // With its option off the name is sent outside braces. An NPC's may be left out altogether.
  const roller = value("npc_name_flag") === "0" ? "" : `charname=${game.things.get(id).get("name")}`;
  const plain = (rolltemplate) => ({ rolltemplate, content: ` {{rname=${name}}} {{dmg1=$[[0]]}} ${roller}` });
  const linked = (rolltemplate, link) => ({
    rolltemplate,
    content: ` {{rname=[${name}](~${id}|${row}${link})}} {{r1=$[[0]]}} ${roller}`,
  });
  const isFull = value("dtype") === "full";
  if (button === "npc_action") {
    if (value(`${row}attack_flag`) !== "on") return plain("npcaction");
    return isFull ? plain("npcfullatk") : linked("npcatk", "npc_dmg");
  }
  if (ability.endsWith("_dmg")) return plain("dmg");
  if (isFull) return plain("atkdmg");
  return value(`${row}atkflag`) === "0" ? plain("dmg") : linked("atk", "attack_dmg");
}

/** A person's browser expands `%{character|ability}`. Every such roll is kept in `game.rolls`. */
export function callAbility(person, line) {
  const { game } = person;
  const [, whisper, id, ability] = /^(\/w gm )?%\{([^|]*)\|(.*)\}$/.exec(line);
  const message = {
    type: whisper ? "whisper" : "general",
    who: "",
    playerid: person.id,
    ...messageOf(game, id, ability),
  };
  (game.rolls ??= []).push(message);
  game.fire("chat:message", message);
  return person;
}

/** A click on the sheet itself. With `part` "_dmg", on the link to the damage. */
export function rollOnSheet(person, tokenName, attackName, part = "") {
  const id = person.game.token(tokenName).get("represents");
  const named = person.game
    .all("attribute")
    .find(
      (each) =>
        each.get("_characterid") === id && /_(atk)?name$/.test(each.get("name")) && each.get("current") === attackName,
    );
  const ability =
    named
      ?.get("name")
      .replace(/_atkname$/, "_attack")
      .replace(/_name$/, "_npc_action") ?? attackName;
  return callAbility(person, `%{${id}|${ability}${part}}`);
}
