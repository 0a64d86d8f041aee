import { changeSetting, isModuleActive, settingOf } from "./settings";

const ID = "NotYourTurn";

/** Its settings for the user roles 1 to 4. In each, 0 is off. */
const ROLE_SETTINGS = ["BlockPlayer", "BlockTrusted", "BlockAssistant", "BlockGM"];

/**
 * Options for our own token moves. Not Your Turn would object to them and has no option to exempt one, so they go
 * without `preMoveToken`. Other modules then miss that hook too, which is why this is not done in every world.
 */
export const pastNotYourTurn = (): { noHook?: true } => (isModuleActive(ID) ? { noHook: true } : {});

export function isNotYourTurnWatching(): boolean {
  const watches = (role: number): boolean => !!settingOf(ID, ROLE_SETTINGS[role - 1] ?? "");
  return settingOf(ID, "enable") === true && game.users.some(({ role }) => watches(role));
}

/** This is its own toggle in the token controls, so the GM's choice for each role is kept. */
export const switchOffNotYourTurn = (): Promise<void> => changeSetting(ID, "enable", false);
