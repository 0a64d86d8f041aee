export {};

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      "battleZones.selfCheckRegion": (token: TokenDocument) => void;
    }
  }
}
