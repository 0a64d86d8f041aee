import { neighbour } from "./neighbour.mjs";

function play({ rollTime }) {
  const ID = "dice-so-nice";
  const CHANNEL = `module.${ID}`;
  const never = () => new Promise(() => {});
  const isImmediate = () => game.settings.get(ID, "immediatelyDisplayChatMessages");
  const facesOf = (rolls) =>
    rolls.flatMap(({ dice }) =>
      dice.flatMap(({ results }) => results.flatMap((die) => (die.hidden ? [] : die.result))),
    );
  const concealed = new Set();

  async function land(faces) {
    dice3d.thrown.push(faces);
    if (dice3d.inBackground) return never();
    dice3d.rolling += 1;
    await new Promise((resume) => setTimeout(resume, rollTime));
    dice3d.rolling -= 1;
    return true;
  }

  async function show(faces, synchronize, users) {
    const isOff = !dice3d.enabled || (game.combat?.started && game.settings.get(ID, "disabledDuringCombat"));
    if (isOff || faces.length === 0) return false;
    if (synchronize) game.socket.emit(CHANNEL, { faces, users: users?.map((user) => user.id ?? user) });
    const landing = land(faces);
    return isImmediate() ? undefined : landing;
  }

  const dice3d = {
    // These four are the stand-in's own, for tests to read and set.
    thrown: [],
    rolling: 0,
    enabled: true,
    inBackground: false,

    showForRoll: (roll, _user, synchronize, users) => show(facesOf([roll]), synchronize, users),
    /** Never resolves for dice that have landed already. */
    waitFor3DAnimationByMessageID: async (id) =>
      !dice3d.enabled ||
      isImmediate() ||
      new Promise((resolve) => Hooks.on("diceSoNiceRollComplete", (landed) => landed === id && resolve(true))),
  };

  Hooks.once("init", () => {
    for (const key of ["immediatelyDisplayChatMessages", "disabledDuringCombat"])
      game.settings.register(ID, key, { scope: "world", type: Boolean, default: false });
  });

  // The real one also arrives after `ready`, and stays away from a tab without a canvas.
  Hooks.once("ready", () =>
    setTimeout(() => {
      game.dice3d = dice3d;
      game.socket.on(CHANNEL, ({ faces, users }) => (!users || users.includes(game.user.id)) && show(faces));
      Hooks.callAll("diceSoNiceReady", dice3d);
    }, 100),
  );

  Hooks.on("createChatMessage", async (message) => {
    if (!game.dice3d || !message.isRoll || !message.isContentVisible) return;
    concealed.add(message.id);
    await show(facesOf(message.rolls));
    concealed.delete(message.id);
    const card = globalThis.document?.querySelector(`.dsn-hide[data-message-id="${message.id}"]`);
    card?.classList.remove("dsn-hide");
    card?.style.removeProperty("display");
    Hooks.callAll("diceSoNiceRollComplete", message.id);
  });

  Hooks.on("renderChatMessageHTML", (message, card) => {
    if (!concealed.has(message.id) || isImmediate()) return;
    card.classList.add("dsn-hide");
    card.style.display = "none";
  });
}

/** Throws a message's dice on every tab, and hides the message until they have landed. */
export const diceSoNice = ({ rollTime = 2500 } = {}) =>
  neighbour("dice-so-nice", "Dice So Nice!", "5.1.6", play, { rollTime });
