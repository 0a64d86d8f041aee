/* global Item, Actor */

// Daggerheart 2's actions and spotlight, sent to the clients as text. `rolled` lists the uses made, and `countdowns`
// counts the spotlights that were given through the tracker. The roll dialog's buttons choose the outcome.

function daggerheart() {
  Object.assign(globalThis, { rolled: [], countdowns: 0 });
  const isVersionOne = () => game.system.version.startsWith("1");

  class Action {
    constructor(data, item) {
      Object.assign(this, data, { item, actor: item instanceof Actor ? item : item.actor });
    }

    async rollDuality(config) {
      const buttons = ["Hope", "Fear"].map((label) => ({ action: label, label }));
      const outcome = await foundry.applications.api.DialogV2.wait({ buttons });
      if (!outcome) return false;
      Hooks.call("daggerheart.postRollConfiguration", {}, config);
      globalThis.rolled.push(`${this.item.name} ${this.name}`);
      await CONFIG.ChatMessage.documentClass.create({ content: outcome });
      if (outcome === "Hope") return true;
      await ui.combat.setCombatantSpotlight(game.combat.combatant.id);
      // The damage dialog, which the user closes.
      return false;
    }

    async use(event, options = {}) {
      const config = { ...options, fast: event.shiftKey, source: { action: this._id, actor: this.actor.uuid } };
      if (!this.roll?.type) globalThis.rolled.push(`${this.item.name} ${this.name}`);
      // Later releases of version 1 go on to the end even if the roll is cancelled.
      else if (!(await this.rollDuality(config)) && !isVersionOne()) return undefined;
      return config;
    }
  }

  for (const Class of [Item, Actor]) {
    Object.defineProperty(Class.prototype, "system", {
      get() {
        const { attack, actions, ...rest } = this._source.system;
        const contents = Object.values(actions ?? {}).map((data) => new Action(data, this));
        return {
          ...rest,
          attack: attack && new Action(attack, this),
          ...(Class === Item ? { actions: { contents } } : { isItemAvailable: (item) => !item.system.unearned }),
        };
      },
    });
  }
  Item.prototype.use = function (event) {
    return (this.system.attack ?? this.system.actions.contents[0]).use(event);
  };

  CONFIG.Combat.documentClass.prototype.startCombat = function () {
    return this.update({ round: 1, turn: null });
  };
  Hooks.once("init", () => (game.system.api = { models: { actions: { actionsTypes: { base: Action } } } }));
  Hooks.once("ready", () => {
    ui.combat.setCombatantSpotlight = async function (id) {
      const { turns, turn, round } = this.viewed;
      const index = turns.findIndex((row) => row.id === id);
      if (index !== turn) globalThis.countdowns++;
      await this.viewed.update({ turn: index === turn ? null : index, round: round + 1 });
    };
  });
}

export const DAGGERHEART = { id: "daggerheart", version: "2.7.4", script: `(${daggerheart})()` };
