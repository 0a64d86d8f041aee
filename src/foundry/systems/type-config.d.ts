export {};

declare global {
  interface SettingConfig {
    "battle-zones.hpPath": string;
  }

  interface FlagConfig {
    Actor: { "battle-zones": Record<string, string> };
  }
}

/** The game systems publish no types, so their arguments are read as untrusted data. */
type SystemHook = (first: unknown, second: unknown) => boolean | undefined;

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      "dnd5e.preUseActivity": SystemHook;
      "dnd5e.postUseActivity": SystemHook;
      "dnd5e.preRollAttack": SystemHook;
      "dnd5e.postAttackRollConfiguration": SystemHook;
      "dnd5e.rollAttack": SystemHook;
      "dnd5e.determineOccupiedGridSpaceBlocking": (
        space: unknown,
        token: Token,
        options: unknown,
        found: Set<Token>,
      ) => void;
      "SD-Player-Attack": SystemHook;
      "SD-Player-Spell": SystemHook;
      "SD-NPC-Attack": SystemHook;
      "SD-NPC-Spell-Cast": SystemHook;
    }
  }
}
