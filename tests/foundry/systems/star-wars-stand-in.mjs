/* global Item, Actor */

// Star Wars FFG 2's roll dialog and initiative slots, sent to the clients as text. `rolled` lists the rolls made.

function starWars(usesSlots) {
  globalThis.rolled = [];
  globalThis.DicePoolFFG = function ({ force }) {
    this.dice = `${force} Force dice`;
  };

  class RollFFG {
    constructor(dice, data) {
      Object.assign(this, { dice, data });
    }
    async toMessage() {
      globalThis.rolled.push([this.data.name, this.dice].filter(Boolean).join(": "));
    }
  }

  const DiceHelpers = {
    // It returns as soon as the dialog is open.
    async displayRollDialog(_data, { dice }, _title, _skill, item) {
      const answer = foundry.applications.api.DialogV2.wait({ buttons: [{ action: "roll", label: "Roll" }] });
      void answer.then((isRolled) => isRolled && new game.ffg.RollFFG(dice, item).toMessage());
    },
    async rollSkill(sheet, event) {
      const row = event.target.parentElement.parentElement.parentElement;
      const item = row.classList.contains("item") ? sheet.actor.items.get(row.dataset.itemId) : {};
      await this.displayRollDialog(await sheet.getData(), { dice: row.dataset.ability }, "", "", item);
    },
  };

  Object.defineProperty(Item.prototype, "system", {
    get() {
      const { system } = this._source;
      return { ...system, range: system.range && { ...system.range, adjusted: system.range.value } };
    },
  });
  Object.defineProperty(Actor.prototype, "sheet", {
    get() {
      return {
        actor: this,
        getData: async () => ({}),
        vehicleCrewGunneryRoll: (weapon, skill, { actor_id }) =>
          DiceHelpers.displayRollDialog({}, { dice: `${game.actors.get(actor_id).name}'s ${skill}` }, "", "", weapon),
      };
    },
  });
  Hooks.once("init", () => (game.ffg = { RollFFG, DiceHelpers }));

  if (!usesSlots) return;
  Object.defineProperty(CONFIG.Combatant.documentClass.prototype, "disposition", {
    get() {
      return this.flags.starwarsffg?.fake ? this.flags.starwarsffg.disposition : this.token?.disposition;
    },
  });
  Object.assign(CONFIG.Combat.documentClass.prototype, {
    claimSlot(round, slot, combatant) {
      return this.setFlag("starwarsffg", `combatClaims.${round}.${slot}`, combatant);
    },
    unclaimSlot(round, slot) {
      return this.unsetFlag("starwarsffg", `combatClaims.${round}.${slot}`);
    },
  });
}

export const starWarsSystem = (usesSlots) => ({
  id: "starwarsffg",
  version: "2.0.3",
  script: `(${starWars})(${usesSlots})`,
});
