export {};

declare global {
  interface FlagConfig {
    Actor: { "battle-zones": Record<string, string> };
    ChatMessage: { "battle-zones": Record<string, string> };
  }
}

/** The game systems publish no types, so their arguments are read as untrusted data. */
type SystemHook = (first: unknown, second: unknown, third: unknown, fourth: unknown) => boolean | undefined;
type SystemNews = (first: unknown, second: unknown) => void;

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      "daggerheart.postRollConfiguration": SystemNews;
      "dnd5e.preUseActivity": SystemHook;
      "dnd5e.activityConsumption": SystemHook;
      "dnd5e.postCreateUsageMessage": SystemNews;
      "dnd5e.postUseActivity": SystemNews;
      "dnd5e.preTeleport": (activity: unknown, config: { maxDistance: number; tokens: Token[] }) => void;
      "dnd5e.preRoll": SystemNews;
      "dnd5e.preRollAttack": SystemHook;
      "dnd5e.preRollDamage": SystemHook;
      "dnd5e.postBuildAttackRollConfig": SystemNews;
      "dnd5e.postAttackRollConfiguration": SystemHook;
      "dnd5e.rollAttack": SystemNews;
      "dnd5e.determineOccupiedGridSpaceBlocking": (
        space: unknown,
        token: Token,
        options: unknown,
        found: Set<Token>,
      ) => void;
      "midi-qol.preTargeting": SystemNews;
      "midi-qol.preValidateRoll": SystemNews;
      "midi-qol.postValidateRoll": SystemNews;
      "SD-Player-Attack": SystemHook;
      "SD-Player-Spell": SystemHook;
      "SD-NPC-Attack": SystemHook;
      "SD-NPC-Spell-Cast": SystemHook;
    }
  }
}
