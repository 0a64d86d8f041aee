import { changeSetting, isModuleActive, settingOf } from "./settings";

const NOT_YOUR_TURN = "NotYourTurn";

/** Not Your Turn's settings for user roles 1 to 4. In each, 0 is off. */
const ROLE_SETTINGS = ["BlockPlayer", "BlockTrusted", "BlockAssistant", "BlockGM"];

/**
 * Options for our own token moves. Not Your Turn cannot exempt a move, so while it is active we skip `preMoveToken`.
 * Other modules then miss that hook too, so it is not skipped otherwise.
 */
export const pastNotYourTurn = (): { noHook?: true } => (isModuleActive(NOT_YOUR_TURN) ? { noHook: true } : {});

export function isNotYourTurnWatching(): boolean {
  const watches = (role: number): boolean => !!settingOf(NOT_YOUR_TURN, ROLE_SETTINGS[role - 1] ?? "");
  return settingOf(NOT_YOUR_TURN, "enable") === true && game.users.some(({ role }) => watches(role));
}

/** Uses Not Your Turn's main toggle, which keeps the GM's setting for each role. */
export const switchOffNotYourTurn = (): Promise<void> => changeSetting(NOT_YOUR_TURN, "enable", false);
