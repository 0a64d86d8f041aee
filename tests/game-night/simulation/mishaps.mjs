import { idOf } from "../../support/headless.mjs";
import { COMBAT, GM_TABS, SCENE } from "./crowd.mjs";

const combatIn = ({ client }) => client.game.combats.get(COMBAT);

/** Each is `[chance per command, what happens]`. Those that strike the executing GM do so while it has work in hand. */
export const MISHAPS = {
  "failed saves": [0.03, ({ table }) => table.failNextSave()],
  "player reloads": [0.012, (night) => night.reload(night.anyPlayer(), 500)],
  "GM reloads in mid-command": [0.006, (night) => night.soon(() => night.reload(night.executor(), 3000))],
  "GM freezes in mid-command": [
    0.008,
    (night) => night.soon(() => night.stall(night.executor().client, 3000 + night.random() * 6000)),
  ],
  "GM's saves held up on their way": [
    0.008,
    (night) => night.stall(night.executor().client, 5000 + night.random() * 20_000, ["up"]),
  ],
  "player's line held up": [0.01, (night) => night.stall(night.anyPlayer().client, night.random() * 20_000)],
  "tokens moved without the local check": [
    0.01,
    (night) => {
      const tokens = night
        .anyPlayer()
        .client.game.scenes.get(SCENE)
        .tokens.filter(({ isOwner }) => isOwner);
      return night.pick(tokens).update({ x: Math.round(night.random() * 4000), y: 20 }, { noHook: true });
    },
  ],
  "turns passed in the tracker": [0.004, (night) => combatIn(night.anyGm()).nextTurn()],
  "defeats toggled in the tracker": [
    0.006,
    (night) => {
      const combatant = night.pick(combatIn(night.anyGm()).turns);
      return combatant.update({ defeated: !combatant.defeated });
    },
  ],
};

/** Only the messages that their receiver acts on are disturbed, and counted. */
export function disturbMessages({ random, count }, { payload, to }) {
  const matters = payload.kind === "refusal" ? payload.to === idOf(to.name) : GM_TABS.includes(to.name);
  const chance = matters ? random() : 1;
  if (chance < 0.02) return count("dropped messages") && { drop: true };
  if (chance < 0.06) return count("delayed messages") && { delay: random() * 6000 };
  if (chance < 0.1) return count("repeated messages") && { repeat: 2, delay: chance < 0.08 ? 0 : random() * 6000 };
  return undefined;
}
