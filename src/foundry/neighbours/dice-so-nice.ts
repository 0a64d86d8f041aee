import { MODULE_ID, pause } from "../core/module";

/** Dice never land in a tab that is in the background. */
const LONGEST_THROW = 4000;
const GLANCE = 100;

interface Dice3d {
  /** False if nothing was thrown, as when this user has 3D dice off. */
  showForRoll(roll: Roll, user: User, synchronize: boolean): Promise<boolean | undefined>;
}

/**
 * Throws a roll's 3D dice for everybody, and waits until they land or `isHurried`. A roll that has been thrown is marked,
 * so that its chat card does not throw it again.
 */
export async function throwDice(roll: Roll, isHurried: () => boolean): Promise<void> {
  const dice3d: Dice3d | undefined = Reflect.get(game, "dice3d");
  if (!dice3d) return;
  const landing = dice3d.showForRoll(roll, game.user, true).catch((error: unknown) => {
    console.warn(`${MODULE_ID} |`, error);
    return false;
  });
  let outcome: boolean | undefined | "rolling" = "rolling";
  for (let waited = 0; outcome === "rolling" && waited < LONGEST_THROW; waited += GLANCE) {
    outcome = await Promise.race([landing, pause(GLANCE).then(() => "rolling" as const)]);
    if (isHurried()) break;
  }
  if (outcome === false) return;
  for (const result of roll.dice.flatMap(({ results }) => results)) Object.assign(result, { hidden: true });
}
