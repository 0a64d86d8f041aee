import { changeSetting, isModuleActive, settingOf } from "./settings";

const ID = "monks-tokenbar";
const MODE_FLAG = `flags.${ID}.movement`;

/** Its "No Movement" and "Combat Turn". Neither binds a GM. */
type Limit = "none" | "combat";

const ownModeOf = (token: object): unknown => foundry.utils.getProperty(token, MODE_FLAG);

/** A token's flag outlives the module, so it counts only while that is active. */
function modeOf(token: TokenDocument): unknown {
  return isModuleActive(ID) ? ownModeOf(token) || settingOf(ID, "movement") : undefined;
}

/** Whether the GM has forbidden players to move this token. */
export const isHeldByTokenBar = (token: TokenDocument): boolean => modeOf(token) === "none";

export const changesTokenBarMode = (tokenChanges: object): boolean => ownModeOf(tokenChanges) !== undefined;

const playersTokens = (scene: Scene): TokenDocument[] => scene.tokens.filter(({ actor }) => !!actor?.hasPlayerOwner);

/** Whether the limit is in force on the scene, or will be once a combat starts. */
export function hasTokenBarLimit(scene: Scene, limit: Limit): boolean {
  if (limit === "combat" && settingOf(ID, "change-to-combat") === true) return true;
  return settingOf(ID, "movement") === limit || playersTokens(scene).some((token) => modeOf(token) === limit);
}

export async function liftTokenBarLimit(scene: Scene, limit: Limit): Promise<void> {
  if (limit === "combat" && settingOf(ID, "change-to-combat") === true)
    await changeSetting(ID, "change-to-combat", false);
  if (settingOf(ID, "movement") === limit) await changeSetting(ID, "movement", "free");
  const limited = playersTokens(scene).filter((token) => ownModeOf(token) === limit);
  await Promise.all(limited.map((token) => token.update({ flags: { [ID]: { movement: null } } } as object)));
}
