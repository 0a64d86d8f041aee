import type { BattleEvent } from "../../engine/battle";
import type { AnyCommand } from "../../rules";

type ModuleFlags = { "battle-zones": Record<string, string> };

declare global {
  /** All of the module's work starts from `ready`, or from `init` for what only registers itself. */
  interface AssumeHookRan {
    ready: never;
  }

  interface SettingConfig {
    "battle-zones.concealNames": boolean;
    "battle-zones.damageAtOnce": boolean;
    "battle-zones.lastRules": string;
    "battle-zones.library": string;
    "battle-zones.ownWords": string;
    "battle-zones.systemDescription": string;
    "battle-zones.windowPlaces": string;
  }

  interface FlagConfig {
    Actor: ModuleFlags;
    Combat: ModuleFlags;
    Scene: ModuleFlags;
    User: ModuleFlags;
  }
}

export interface MovementPoint {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The part of a movement operation that the module reads. */
export interface Movement {
  readonly method: string;
  /** Whether a wall or the like has cut the path short. */
  readonly constrained: boolean;
  readonly origin: MovementPoint;
  readonly destination: MovementPoint;
  readonly passed: { readonly waypoints: readonly MovementPoint[] };
  readonly pending: { readonly waypoints: readonly MovementPoint[] };
}

export interface CommandContext {
  readonly combatId: string;
  readonly userId: string;
}

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      /** Foundry 13 has these two, and the types lack them. */
      preMoveToken: (token: TokenDocument.Implementation, movement: Movement, options: object) => boolean;
      moveToken: (token: TokenDocument.Implementation, movement: Movement, options: object, user: User) => void;

      "battleZones.preCommand": (command: AnyCommand, context: CommandContext) => boolean | undefined;
      "battleZones.command": (
        command: AnyCommand | null,
        events: readonly BattleEvent[],
        context: CommandContext,
      ) => void;
    }
  }
}
