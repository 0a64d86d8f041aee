import { logWarning, pause } from "../core/module";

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
