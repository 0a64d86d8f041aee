import { logWarning, pause } from "../core/module";

/** Access to other modules' settings, which the types do not know. */
interface AnySettings {
  readonly settings: ReadonlyMap<string, unknown>;
  get(moduleId: string, key: string): unknown;
  set(moduleId: string, key: string, value: unknown): Promise<unknown>;
}

const allSettings = (): AnySettings => game.settings as unknown as AnySettings;

export const isModuleActive = (moduleId: string): boolean => game.modules.get(moduleId)?.active ?? false;

/** Undefined if that module is off, or its version has no such setting. */
export function settingOf(moduleId: string, key: string): unknown {
  return allSettings().settings.has(`${moduleId}.${key}`) ? allSettings().get(moduleId, key) : undefined;
}

/** Call this only when the GM clicks a button of the table check. */
const changeSetting: AnySettings["set"] = (moduleId, key, value) => allSettings().set(moduleId, key, value);

/** A timeout, since Dice So Nice never finishes in a background tab. */
const THROW_TIMEOUT = 4000;
const POLL_TIME = 100;

interface Dice3d {
  /** False if nothing was thrown, as when this user has 3D dice off. */
  showForRoll(roll: Roll, user: User, synchronize: boolean): Promise<boolean | undefined>;
}

/**
 * Shows a roll's 3D dice to everybody, and waits until they land or `isHurried` returns true. It then marks the dice as
 * shown, so that the roll's chat card does not throw them again.
 */
export async function throwDice(roll: Roll, isHurried: () => boolean): Promise<void> {
  const dice3d: Dice3d | undefined = Reflect.get(game, "dice3d");
  if (!dice3d) return;
  const landing = dice3d.showForRoll(roll, game.user, true).catch((error: unknown) => {
    logWarning(error);
    return false;
  });
  let outcome: boolean | undefined | "rolling" = "rolling";
  for (let waited = 0; outcome === "rolling" && waited < THROW_TIMEOUT; waited += POLL_TIME) {
    outcome = await Promise.race([landing, pause(POLL_TIME).then(() => "rolling" as const)]);
    if (isHurried()) break;
  }
  if (outcome === false) return;
  for (const result of roll.dice.flatMap(({ results }) => results)) Object.assign(result, { hidden: true });
}

/** Midi-QOL keeps nearly all of its settings in one object. */
const configured = (path: string): unknown =>
  foundry.utils.getProperty(Object(settingOf("midi-qol", "ConfigSettings")), path);

export function isMidiCalculatingCover(): boolean {
  const calculation = configured("optionalRules.coverCalculation");
  return Boolean(calculation) && calculation !== "none";
}

export function isMidiCheckingFlanks(): boolean {
  const rule = configured("optionalRules.checkFlanking");
  return Boolean(configured("optionalRulesEnabled")) && Boolean(rule) && rule !== "off";
}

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
export const switchOffNotYourTurn = (): Promise<unknown> => changeSetting(NOT_YOUR_TURN, "enable", false);
