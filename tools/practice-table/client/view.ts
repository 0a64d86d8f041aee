import type { Scene, Token } from "./documents/instances";

/** What this client is looking at. Documents read it here, so that they need no canvas. */
export const view = {
  /** Null when there is no canvas. */
  scene: null as Scene | null,
  tokens: new Map<string, Token>(),
  show: async (_scene: Scene | null): Promise<void> => undefined,
  openSheet: (_document: object): object | null => null,
};
