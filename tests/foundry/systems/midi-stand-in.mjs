/**
 * Plays Midi-QOL as far as it meets Battle Zones. It is sent to the clients as text.
 * Release 13 checks the range on its own copy of the activity before dnd5e has it, and waits on a `needTemplate` flag.
 * Release 14 checks dnd5e's copy after the card, and counts templates. Both check once more in the workflow.
 * `MidiQOL.applied` lists the workflows that got as far as damage.
 */
function standIn(release) {
  const MidiQOL = (globalThis.MidiQOL = { applied: [] });
  const tokenOf = (actor) => game.scenes.active.tokens.find((token) => token.actor?.uuid === actor.uuid);
  const isArea = ({ target }) => Boolean(target.template?.type);
  const isAura = ({ range, target }) => range.units === "self" && target.template?.type === "radius";

  function feetBetween({ _source: from }, { _source: to }) {
    const { size, distance } = game.scenes.active.grid;
    return (Math.max(Math.abs(from.x - to.x), Math.abs(from.y - to.y)) / size) * distance;
  }

  function isInRange(activity, targets) {
    const { value, reach, units } = activity.range;
    const feet = units === "touch" ? 5 : value || reach;
    const own = tokenOf(activity.item.actor);
    if (!feet || isArea(activity) || targets.every((target) => feetBetween(own, target) <= feet)) return true;
    ui.notifications.warn("Midi-QOL: the target is out of range.");
    return false;
  }

  class Workflow {
    constructor(activity) {
      this.activity = activity;
      this.targets = [...game.user.targets].map(({ document }) => document);
      const needed = isArea(activity) && !isAura(activity);
      if (release < 14) this.needTemplate = needed;
      else {
        this.expectedTemplateCount = Number(needed);
        Object.defineProperty(this, "needTemplate", { get: () => this.expectedTemplateCount > 0 });
      }
    }

    placeAura() {
      const { item, target } = this.activity;
      const isInside = (token) => feetBetween(tokenOf(item.actor), token) <= target.template.size;
      this.targets = game.scenes.active.tokens.filter(isInside);
    }

    start() {
      const { activity } = this;
      if (this.needTemplate) return;
      Hooks.call("midi-qol.preValidateRoll", this);
      const isValid = isInRange(activity, this.targets);
      Hooks.call("midi-qol.postValidateRoll", this);
      if (!isValid) return;
      if (/attack/i.test(activity.type)) void activity.rollAttack({ workflow: this });
      else this.finish();
    }

    finish() {
      const { item, range } = this.activity;
      MidiQOL.applied.push({ item: item.name, targets: this.targets.map(({ name }) => name), range: range.value });
    }
  }

  const automated = (Base) =>
    class extends Base {
      async use(usage = {}, dialog = {}, message = {}) {
        const activity = this.copy();
        const workflow = (usage.workflow = new Workflow(activity));
        if (!Hooks.call("midi-qol.preTargeting", { activity, config: usage, dialog, message })) return false;
        if (release < 14 && !isInRange(activity, workflow.targets)) return false;
        const hook = Hooks.on("dnd5e.activityConsumption", (scaled) => void (workflow.activity = scaled));
        const results = await super.use(usage, dialog, message);
        Hooks.off("dnd5e.activityConsumption", hook);
        if (!results || !isInRange(workflow.activity, workflow.targets)) return false;
        if (isAura(workflow.activity)) workflow.placeAura();
        if (release < 14) workflow.activity = this.copy();
        workflow.start();
        return results;
      }

      _triggerSubsequentActions() {}

      async rollAttack(config = {}, dialog = {}, message = {}) {
        const rolls = await super.rollAttack(config, dialog, message);
        if (rolls) config.workflow?.finish();
        return rolls;
      }
    };

  const types = CONFIG.DND5E.activityTypes;
  for (const type of ["attack", "heal", "save", "utility"]) {
    types[type] = { documentClass: automated(types[type].documentClass) };
  }
  types.midiAttack = types.attack;
}

export const midiStandIn = (release) => ({
  id: "midi-qol",
  title: "Stand-in for Midi-QOL",
  version: `${release}.0.0`,
  script: `(${standIn})(${release});`,
});
