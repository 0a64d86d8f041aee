import type { Data } from "../shared/data";
import type { Activity, ActivitySource, Ask, Fields, Host, ItemDocument, Usage } from "./systems-host";

/** Using an activity: dnd5e's hooks, their order and their arguments. A card's flags say what it would have consumed. */
export function defineActivities(host: Host, ask: Ask): void {
  const { Hooks, Roll, ChatMessage, CONFIG, foundry, game } = host;
  const { deepClone, escapeHTML } = foundry.utils;

  class BaseActivity implements Activity {
    [field: string]: unknown;
    declare id: string;
    declare type: string;
    declare item: ItemDocument;
    declare activation: Fields;
    declare target: Fields;
    declare visibility: ActivitySource["visibility"];
    /** Of a forward activity and of a teleport. */
    declare activity: { id: string };
    declare teleport: { value: number };

    constructor(item: ItemDocument, data: ActivitySource) {
      Object.assign(this, data, { item });
    }

    get canUse(): boolean {
      return !this.visibility?.requireAttunement || this.item.system.attuned === true;
    }

    copy(): BaseActivity {
      return this.item.clone({}, { keepId: true }).system.activities.get(this.id) as BaseActivity;
    }

    prepareUsage(given: Usage): Usage {
      const { type, system } = this.item;
      const spellSlot = type === "spell" && Boolean(system.level) && !system.linkedActivity;
      return {
        ...given,
        create: { measuredTemplate: Boolean(this.target.template?.type), ...given.create },
        consume: { action: this.activation.type === "legendary", spellSlot, ...given.consume },
      };
    }

    async use(given: Usage = {}, dialog: Data = {}, message: Data = {}): Promise<unknown> {
      if (!this.canUse) return host.ui.notifications.error(`${escapeHTML(this.item.name)} cannot be used now.`);
      const { name, actor } = this.item;
      const usage = this.prepareUsage(given);
      if (!Hooks.call("dnd5e.preUseActivity", this.copy(), usage, dialog, message)) return undefined;
      const needsDialog = usage.consume?.spellSlot && dialog.configure !== false;
      if (needsDialog && !(await ask(name, [{ value: "cast", label: "Cast" }], "cast"))) return undefined;

      // Scaling a spell prepares its activities anew.
      const activity = this.copy();
      if (!Hooks.call("dnd5e.activityConsumption", activity, usage, message, {})) return undefined;
      const flags = { dnd5e: { consumed: deepClone(usage.consume), template: usage.create?.measuredTemplate } };
      const card = await ChatMessage.create({
        speaker: ChatMessage.getSpeaker({ actor }),
        content: escapeHTML(name),
        flags,
      });
      Hooks.callAll("dnd5e.postCreateUsageMessage", activity, card);
      const results = { message: card };
      // Version 6 may lack this hook, so here it does.
      if (parseInt(game.system.version) < 6) Hooks.call("dnd5e.postUseActivity", activity, usage, results);
      activity._triggerSubsequentActions();
      return results;
    }

    _triggerSubsequentActions(): void {
      if (this.type === "attack") void this.rollAttack();
    }

    async rollAttack(given: Data = {}, dialog: Data = {}, message: Data = {}): Promise<unknown> {
      const { name, actor, system } = this.item;
      const attackMode = (given.attackMode as string | undefined) ?? system.attackModes[0]?.value;
      const config = { ...given, subject: this, attackMode, rolls: [{ options: { attackMode } }] };
      if (!Hooks.call("dnd5e.preRollAttack", config, dialog, message)) return null;
      const choices = system.attackModes.length > 0 ? system.attackModes : [{ value: "roll", label: "Attack" }];
      const answer = await ask(name, choices, config.attackMode ?? "roll");
      const options = { attackMode: answer === "roll" ? config.attackMode : answer };
      const build = (): { parts: string[]; options: Data } => {
        const roll = { parts: [], options };
        Hooks.callAll("dnd5e.postBuildAttackRollConfig", config, roll, 0);
        return roll;
      };
      // The dialog builds the roll for its preview, and again when it is submitted.
      const [, roll] = [build(), build()];
      const rolls = answer ? [roll] : [];
      if (!Hooks.call("dnd5e.postAttackRollConfiguration", rolls, config, dialog, message) || !answer) return null;
      const flavor = `${escapeHTML(name)}: attack roll${given.advantage ? " with advantage" : ""}`;
      await ChatMessage.create({
        speaker: ChatMessage.getSpeaker({ actor }),
        flavor,
        rolls: [await new Roll(["1d20", ...roll.parts].join(" + ")).evaluate()],
      });
      Hooks.callAll("dnd5e.rollAttack", rolls, { subject: this, ammoUpdate: null });
      return rolls;
    }

    /** The table's tokens cannot plan a move, so a test that calls this brings its own. */
    async planTeleport(tokens = host.canvas.tokens.controlled): Promise<unknown> {
      const config = { maxDistance: this.teleport.value, tokens };
      if (!Hooks.call("dnd5e.preTeleport", this, config)) return undefined;
      const [token] = config.tokens;
      const plan = await token?.planMovement({ allowedActions: ["blink"], maxDistance: config.maxDistance });
      return plan && token?.document.startMovement(plan.id);
    }
  }

  /** It fires no hook of its own use: the actor's cached copy of the spell is used in its place. */
  class CastActivity extends BaseActivity {
    override async use(usage?: Usage, dialog?: Data, message?: Data): Promise<unknown> {
      const link = `.Item.${this.item.id}.Activity.${this.id}`;
      const spell = this.item.actor.items.contents.find(({ flags }) => flags.dnd5e?.cachedFor === link);
      return spell?.use(usage, dialog, message);
    }
  }

  class ForwardActivity extends BaseActivity {
    override async use(usage?: Usage, dialog?: Data, message?: Data): Promise<unknown> {
      const forwarded = { consume: { spellSlot: false }, ...usage };
      return this.item.system.activities.get(this.activity.id)?.use(forwarded, dialog, message);
    }
  }

  const plain = ["attack", "check", "damage", "enchant", "heal", "save", "summon", "transform", "utility"];
  if (parseInt(game.system.version) >= 6) plain.push("teleport");
  CONFIG.DND5E = {
    activityTypes: {
      ...Object.fromEntries(plain.map((type) => [type, { documentClass: BaseActivity }])),
      cast: { documentClass: CastActivity },
      forward: { documentClass: ForwardActivity },
    },
  };
}
