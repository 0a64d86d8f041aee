import { read, readList } from "../../systems/read";
import { logWarning, MODULE_ID, pause } from "../core/module";

// Rideable lists a token's riders in a flag, and moves their tokens after it. In a fight the battle does that instead.

/** The flags remain after Rideable is switched off, when nobody can dismount. */
const isSwitchedOff = (): boolean => game.modules.get("Rideable")?.active === false;

/** The id of each rider's mount, by the rider's id. A grappled token counts as a rider. */
export function mountsOn(scene: Scene): Map<string, string> {
  const ridersOf = (mount: TokenDocument): [string, string][] =>
    readList(mount, "flags.Rideable.RidersFlag").map((rider) => [String(rider), mount.id ?? ""]);
  return new Map(isSwitchedOff() ? [] : scene.tokens.contents.flatMap(ridersOf));
}

/** Options for our own token moves. Without them Rideable would veto a rider's move, unseat it, or move its mount. */
export const PAST_RIDEABLE = { RidingMovement: MODULE_ID };

/** Whether these are the options of Rideable's own move of a rider. */
export const isRideableMove = (options: object): boolean => read(options, "RidingMovement") === true;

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
export const changeSetting: AnySettings["set"] = (moduleId, key, value) => allSettings().set(moduleId, key, value);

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

export const TOKEN_BAR = "monks-tokenbar";

export const ownModeOf = (token: object): unknown => foundry.utils.getProperty(token, `flags.${TOKEN_BAR}.movement`);

/** A token's flag remains after TokenBar is disabled, so it counts only while that is active. */
export function modeOf(token: TokenDocument): unknown {
  return isModuleActive(TOKEN_BAR) ? ownModeOf(token) || settingOf(TOKEN_BAR, "movement") : undefined;
}

/** Whether the GM has forbidden players to move this token. */
export const isHeldByTokenBar = (token: TokenDocument): boolean => modeOf(token) === "none";

export const NOT_YOUR_TURN = "NotYourTurn";

/**
 * Options for our own token moves. Not Your Turn cannot exempt a move, so while it is active we skip `preMoveToken`.
 * Other modules then miss that hook too, so it is not skipped otherwise.
 */
export const pastNotYourTurn = (): { noHook?: true } => (isModuleActive(NOT_YOUR_TURN) ? { noHook: true } : {});
