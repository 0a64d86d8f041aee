import type { Data } from "../shared/data";
import type {
  Activity,
  ActivitySource,
  Ask,
  DamagePart,
  Dice,
  Fields,
  Host,
  ItemDocument,
  RollConfig,
  Target,
  Usage,
} from "./systems-host";

/** Using an activity: dnd5e's hooks, their order and their arguments. A card's flags say what it would have consumed. */
export function defineActivities(host: Host, ask: Ask): void {
  const { Hooks, Roll, ChatMessage, CONFIG, foundry, game } = host;
  const { deepClone, escapeHTML } = foundry.utils;
  const isVersion6 = parseInt(game.system.version) >= 6;

  const targetsNow = (): Target[] =>
    [...game.user.targets].flatMap(({ actor }) =>
      actor ? { uuid: actor.uuid, ac: actor.system.attributes.ac.value } : [],
    );

  /** A message's configuration. Its hooks may change the list of targets, which version 6 keeps in another place. */
  const messageWith = (targets: Target[], given: Data): Data => ({
    create: true,
    ...given,
    data: isVersion6 ? { system: { targets } } : { flags: { dnd5e: { targets } } },
  });

  /** With advantage or disadvantage, the whole formula is rolled twice. */
  async function rollD20(formula: string, options: Data, { advantage, disadvantage, target }: Data): Promise<Dice> {
    const once = (): Promise<Dice> => new Roll(formula, {}, options).evaluate();
    const first = await once();
    const second = Boolean(advantage) === Boolean(disadvantage) ? first : await once();
    const roll = second.total > first.total === Boolean(advantage) ? second : first;
    const face = roll.dice[0]?.total;
    options.isCritical = face === 20;
    // As in dnd5e, success goes by the total alone, and is false without a target.
    const isSuccess = typeof target === "number" && roll.total >= target;
    return Object.assign(roll, { isCritical: face === 20, isFumble: face === 1, isSuccess });
  }

  class BaseActivity implements Activity {
    [field: string]: unknown;
    declare id: string;
    declare type: string;
    declare item: ItemDocument;
    declare activation: Fields;
    declare target: Fields;
    declare visibility: ActivitySource["visibility"];
    declare attack?: { bonus?: string; flat?: boolean };
    declare damage?: { includeBase?: boolean; parts?: DamagePart[] };
    declare healing?: DamagePart;
    /** Of a forward activity and of a teleport. */
    declare activity: { id: string };
    declare teleport: { value: number };

    constructor(item: ItemDocument, data: ActivitySource) {
      Object.assign(this, data, { item });
    }

    get canUse(): boolean {
      return !this.visibility?.requireAttunement || this.item.system.attuned === true;
    }

    get uuid(): string {
      return `${this.item.uuid}.Activity.${this.id}`;
    }

    get modifier(): number {
      const { str, dex } = this.item.actor.system.abilities;
      const { type, properties = [] } = this.item._source.system;
      const [strength, dexterity] = [str?.mod ?? 0, dex?.mod ?? 0];
      if (String(type?.value).endsWith("R")) return dexterity;
      return this.item.type === "weapon" && !properties.includes("fin") ? strength : Math.max(strength, dexterity);
    }

    /** Where the data gives no dice, a weapon, a spell's attack or save, and healing roll 1d8. */
    damageParts(): DamagePart[] {
      const usual = (type: string): DamagePart => ({ number: 1, denomination: 8, types: [type] });
      if (/heal/i.test(this.type)) return [this.healing ?? usual("healing")];
      const parts = this.damage?.parts ?? [];
      if (this.item.type !== "weapon" || !/attack/i.test(this.type))
        return !this.damage && /attack|save|damage/i.test(this.type) ? [usual("force")] : parts;
      const base = this.item.system.damage?.base ?? usual("slashing");
      const isIncluded = this.damage?.includeBase !== false && base.denomination;
      return isIncluded ? [{ ...base, bonus: String(this.modifier + (Number(base.bonus) || 0)) }, ...parts] : parts;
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

    async use(given: Usage = {}, dialog: Data = {}, givenMessage: Data = {}): Promise<unknown> {
      if (!this.canUse) return host.ui.notifications.error(`${escapeHTML(this.item.name)} cannot be used now.`);
      const { name, actor } = this.item;
      const usage = this.prepareUsage(given);
      const message = messageWith(targetsNow(), givenMessage);
      if (!Hooks.call("dnd5e.preUseActivity", this.copy(), usage, dialog, message)) return undefined;
      const needsDialog = usage.consume?.spellSlot && dialog.configure !== false;
      if (needsDialog && !(await ask(name, [{ value: "cast", label: "Cast" }], "cast"))) return undefined;

      // Scaling a spell prepares its activities anew.
      const activity = this.copy();
      if (!Hooks.call("dnd5e.activityConsumption", activity, usage, message, {})) return undefined;
      const spent = (actor.system.resources?.legact?.spent ?? 0) + 1;
      if (usage.consume?.action) await actor.update({ "system.resources.legact.spent": spent });
      const flags = {
        dnd5e: { activity: this.uuid, consumed: deepClone(usage.consume), template: usage.create?.measuredTemplate },
      };
      const card = await ChatMessage.create({
        speaker: ChatMessage.getSpeaker({ actor }),
        content: escapeHTML(name),
        flags,
      });
      Hooks.callAll("dnd5e.postCreateUsageMessage", activity, card);
      const results = { message: card };
      // Version 6 may lack this hook, so here it does.
      if (!isVersion6) Hooks.call("dnd5e.postUseActivity", activity, usage, results);
      activity._triggerSubsequentActions();
      return results;
    }

    _triggerSubsequentActions(): void {
      if (this.type === "attack") void this.rollAttack();
    }

    async rollAttack(given: Data = {}, dialog: Data = {}, givenMessage: Data = {}): Promise<unknown> {
      const { name, actor, system } = this.item;
      const targets = targetsNow();
      const message = messageWith(targets, givenMessage);
      const attackMode = (given.attackMode as string | undefined) ?? system.attackModes[0]?.value;
      const extra = (given.rolls as RollConfig[] | undefined)?.[0];
      const own = { parts: extra?.parts ?? [], options: { attackMode, ...extra?.options } };
      const target = targets.length === 1 ? targets[0]?.ac : undefined;
      const config = { target, ...given, subject: this, attackMode, rolls: [own] };
      if (!Hooks.call("dnd5e.preRollAttack", config, dialog, message)) return null;
      const choices = system.attackModes.length > 0 ? system.attackModes : [{ value: "roll", label: "Attack" }];
      const answer = dialog.configure === false ? "roll" : await ask(name, choices, config.attackMode ?? "roll");
      const options = { ...own.options, attackMode: answer === "roll" ? config.attackMode : answer };
      const bonus =
        (Number(this.attack?.bonus) || 0) + (this.attack?.flat ? 0 : this.modifier + actor.system.attributes.prof);
      const build = (): { parts: string[]; options: Data } => {
        const roll = { parts: [String(bonus), ...own.parts], options };
        Hooks.callAll("dnd5e.postBuildAttackRollConfig", config, roll, 0);
        return roll;
      };
      // The dialog builds the roll for its preview, and again when it is submitted.
      if (dialog.configure !== false) build();
      const built = build();
      if (!Hooks.call("dnd5e.postAttackRollConfiguration", answer ? [built] : [], config, dialog, message) || !answer)
        return null;
      // Either may be set on the roll or on its configuration, and one of each cancels out.
      const [advantage, disadvantage] = ["advantage", "disadvantage"].map((key) =>
        [options, config].some((from: Data) => from[key]),
      );
      const rolls = [
        await rollD20(["1d20", ...built.parts].join(" + "), options, { ...config, advantage, disadvantage }),
      ];
      const mode = advantage === disadvantage ? "" : advantage ? " with advantage" : " with disadvantage";
      const flavor = `${escapeHTML(name)}: attack roll${mode}`;
      if (message.create) await this.post(rolls, flavor, { roll: "attack", targets });
      Hooks.callAll("dnd5e.rollAttack", rolls, { subject: this, ammoUpdate: null });
      return rolls;
    }

    async rollDamage(given: Data = {}, dialog: Data = {}, givenMessage: Data = {}): Promise<unknown> {
      const { name, _source } = this.item;
      const targets = targetsNow();
      const message = messageWith(targets, givenMessage);
      if (!Hooks.call("dnd5e.preRollDamage", { ...given, subject: this }, dialog, message)) return undefined;
      const preset = given.isCritical ? "Critical" : "Normal";
      const choices = ["Critical", "Normal"].map((value) => ({ value, label: value }));
      const answer = dialog.configure === false ? preset : await ask(name, choices, preset);
      const properties = (_source.system.properties ?? []).filter((key) => ["ada", "mgc", "sil"].includes(key));
      const rolls: Dice[] = [];
      for (const { number, denomination, bonus, types = [] } of answer ? this.damageParts() : []) {
        const dice = denomination ? `${(number ?? 1) * (answer === "Critical" ? 2 : 1)}d${denomination}` : "0";
        const formula = Number(bonus) ? `${dice} + ${Number(bonus)}` : dice;
        rolls.push(await new Roll(formula, {}, { type: types[0], properties }).evaluate());
      }
      if (rolls.length === 0) return undefined;
      if (message.create) await this.post(rolls, `${escapeHTML(name)}: damage roll`, { roll: "damage", targets });
      Hooks.callAll("dnd5e.rollDamage", rolls, { subject: this });
      return rolls;
    }

    post(rolls: Dice[], flavor: string, marks: Data): Promise<unknown> {
      const speaker = ChatMessage.getSpeaker({ actor: this.item.actor });
      return ChatMessage.create({ speaker, flavor, rolls, flags: { dnd5e: { activity: this.uuid, ...marks } } });
    }

    /** The table's tokens cannot plan a move, so a test that calls this brings its own. */
    async planTeleport(tokens = host.canvas.tokens?.controlled ?? []): Promise<unknown> {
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
  if (isVersion6) plain.push("teleport");
  const damageTypes =
    "Acid Bludgeoning Cold Fire Force Lightning Necrotic Piercing Poison Psychic Radiant Slashing Thunder";
  CONFIG.DND5E = {
    damageTypes: Object.fromEntries(damageTypes.split(" ").map((label) => [label.toLowerCase(), { label }])),
    activityTypes: {
      ...Object.fromEntries(plain.map((type) => [type, { documentClass: BaseActivity }])),
      cast: { documentClass: CastActivity },
      forward: { documentClass: ForwardActivity },
    },
  };
}
