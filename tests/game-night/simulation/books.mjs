// The checks of rolls and HP. They read only what was saved.

const ATTACKS = ["attacked", "partingAttack"];
const isRetraction = ({ type }) => type === "undone" || type === "redone";
const eventsOf = (entry, ...types) => entry.events.filter(({ type }) => types.includes(type));

/** How many entries can come between a roll's card and the judging of its charge, or a parting attack and its roll. */
const NEARBY = 6;

/**
 * Each item's roll is one entry of the log, by its roller, and no entry is the charge for a roll that was not made. A
 * roll is `{ card, seen, logged }`, with the length of the log as its roller saw it and when its card was saved. One with
 * no entry of its own must be the only roll for a parting attack that was taken with the plain button, or by a unit
 * that has left the board.
 */
export function mischarged(rolls, log, absentAt) {
  const ids = rolls.map(({ card }) => JSON.parse(card.flags["battle-zones"]?.charge || "{}").id);
  const unclaimed = new Set(log.filter((entry) => eventsOf(entry, "partingAttack").some(({ item }) => !item)));
  const wrong = rolls.flatMap(({ card: { _id, author, speaker }, seen, logged }, index) => {
    const isShared = ids[index] !== undefined && ids.indexOf(ids[index]) < index;
    const charges = isShared ? [] : log.filter(({ id, by }) => id === ids[index] && by === author);
    const count = charges.flatMap((entry) => eventsOf(entry, ...ATTACKS)).length;
    const isParting = (entry) => entry.events.some(({ unit }) => unit === speaker.token) && unclaimed.delete(entry);
    const isPaid = () => log.slice(Math.max(0, seen - NEARBY), logged + NEARBY).some(isParting);
    const hasLeft = () => absentAt.slice(logged, logged + NEARBY).some((absent) => absent.has(speaker.token));
    if (count === 1 || (count === 0 && (isPaid() || hasLeft()))) return [];
    return `The roll ${_id} of ${speaker.alias}, after ${logged} entries, was charged ${count} times.`;
  });
  const unrolled = log.filter(({ id, hasCard }) => hasCard && !ids.includes(id));
  return [...wrong, ...unrolled.map(({ number }) => `Entry ${number} charges a roll that was not made.`)];
}

export const strikesIn = (entry) => eventsOf(entry, ...ATTACKS).flatMap(({ working }) => working?.match(/#\d+$/) ?? []);

/**
 * Each ordered attack is logged once, and its damage lands only if it is logged, and once unless it was undone. A landing
 * is `{ strike, hp, logged }`, with the length of the log at the time. A frozen tab's late save must be taken back.
 */
export function misstruck(landings, log) {
  const logged = log.flatMap(strikesIn);
  const repeated = logged.filter((strike, index) => logged.indexOf(strike) < index);
  const landedAt = new Map();
  const wrong = landings.flatMap(({ strike, hp, logged: now, isTakenBack }) => {
    const [before, earlierHp] = landedAt.get(strike) ?? [];
    landedAt.set(strike, [now, hp]);
    if (!logged.includes(strike)) return `The damage of ${strike} landed, but its attack is not in the log.`;
    const isAgain = before !== undefined && !log.slice(before, now).some(({ events }) => events.some(isRetraction));
    return isAgain && !isTakenBack
      ? `The damage of ${strike} landed twice: ${earlierHp} HP after ${before} entries, ${hp} after ${now}.`
      : [];
  });
  return [...repeated.map((strike) => `The ordered attack ${strike} was charged twice.`), ...wrong];
}

/** Where the module rolls: the dice on a card are those of its steps, and no step's dice are shown twice. */
export function misrolled(messages, log) {
  const shown = new Set();
  return messages.flatMap(({ _id, rolls, flags }) => {
    const steps = JSON.parse(flags["battle-zones"]?.steps ?? "[]");
    if (rolls.length === 0 || steps.length === 0) return [];
    const due = steps
      .filter((step) => !shown.has(step))
      .flatMap((step) => log[step].events.flatMap(({ die }) => die ?? []));
    for (const step of steps) shown.add(step);
    const faces = rolls.flatMap((roll) =>
      JSON.parse(roll).terms.flatMap(({ results }) => results.map(({ result }) => result)),
    );
    const uncharged = faces.filter((face) => !due.includes(face) || !due.splice(due.indexOf(face), 1));
    return uncharged.length > 0
      ? `The card ${_id} shows the dice ${uncharged}, which its steps ${steps} do not have.`
      : [];
  });
}

/** By the type of an event: whose HP it changes, and to what. */
const HP_AFTER = {
  hpLost: ({ unit, amount }, hp) => [unit, hp.get(unit) - amount],
  hpGained: ({ unit, amount }, hp) => [unit, hp.get(unit) + amount],
  hit: ({ target }, hp) => [target, Math.max(0, hp.get(target) - 1)],
  ...Object.fromEntries(
    ["healed", "corrected", "declared", "approved"].map((type) => [type, ({ unit, hp }) => [unit, hp]]),
  ),
  ...Object.fromEntries(["ejected", "routed", "recovered"].map((type) => [type, ({ unit }) => [unit, 1]])),
};

/**
 * Each unit's HP as a reader of the log would have it. An undo or a redo sets what its step changed, unless the log goes
 * on to say that the HP was kept. Nothing is logged of a unit that is out, so `returns` has, by entry, the HP with which
 * units came back.
 */
export function hpByLog(start, log, returns = new Map()) {
  const hp = new Map(start);
  const changesByStep = new Map();
  const kept = new Map(log.flatMap((entry) => eventsOf(entry, "hpKept").map(({ units }) => [entry.partOf, units])));
  for (const { number, partOf = number, events } of log) {
    for (const [unit, value] of returns.get(number) ?? []) hp.set(unit, value);
    const changes = changesByStep.get(partOf) ?? new Map();
    changesByStep.set(partOf, changes);
    for (const event of events) {
      const [unit, to] = HP_AFTER[event.type]?.(event, hp) ?? [];
      if (unit) {
        const earlier = changes.get(unit);
        changes.set(unit, { from: earlier?.to === hp.get(unit) ? earlier.from : hp.get(unit), to });
        hp.set(unit, to);
      }
      for (const [id, change] of isRetraction(event) ? changesByStep.get(event.entry) : [])
        if (!kept.get(number)?.includes(id)) hp.set(id, event.type === "undone" ? change.from : change.to);
    }
  }
  return hp;
}

export const wrongHp = (byLog, actual) =>
  [...actual].flatMap(([unit, hp]) =>
    byLog.get(unit) === hp ? [] : `${unit} has ${hp} HP, but ${byLog.get(unit)} by the log.`,
  );
