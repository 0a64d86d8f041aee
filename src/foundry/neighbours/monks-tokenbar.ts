import { changeSetting, isModuleActive, settingOf } from "./settings";

const TOKEN_BAR = "monks-tokenbar";
const MODE_FLAG = `flags.${TOKEN_BAR}.movement`;

/** Monk's TokenBar's modes "No Movement" and "Combat Turn". Neither applies to a GM. */
type Limit = "none" | "combat";

const ownModeOf = (token: object): unknown => foundry.utils.getProperty(token, MODE_FLAG);

/** A token's flag remains after TokenBar is disabled, so it counts only while that is active. */
function modeOf(token: TokenDocument): unknown {
  return isModuleActive(TOKEN_BAR) ? ownModeOf(token) || settingOf(TOKEN_BAR, "movement") : undefined;
}

/** Whether the GM has forbidden players to move this token. */
export const isHeldByTokenBar = (token: TokenDocument): boolean => modeOf(token) === "none";

export const changesTokenBarMode = (tokenChanges: object): boolean => ownModeOf(tokenChanges) !== undefined;

const playersTokens = (scene: Scene): TokenDocument[] => scene.tokens.filter(({ actor }) => !!actor?.hasPlayerOwner);

/** Whether the limit is in force on the scene, or will be once a combat starts. */
export function hasTokenBarLimit(scene: Scene, limit: Limit): boolean {
  if (limit === "combat" && settingOf(TOKEN_BAR, "change-to-combat") === true) return true;
  return settingOf(TOKEN_BAR, "movement") === limit || playersTokens(scene).some((token) => modeOf(token) === limit);
}

export async function liftTokenBarLimit(scene: Scene, limit: Limit): Promise<void> {
  if (limit === "combat" && settingOf(TOKEN_BAR, "change-to-combat") === true)
    await changeSetting(TOKEN_BAR, "change-to-combat", false);
  if (settingOf(TOKEN_BAR, "movement") === limit) await changeSetting(TOKEN_BAR, "movement", "free");
  const limited = playersTokens(scene).filter((token) => ownModeOf(token) === limit);
  await Promise.all(limited.map((token) => token.update({ flags: { [TOKEN_BAR]: { movement: null } } } as object)));
}
