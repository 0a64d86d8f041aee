import { expect } from "vitest";
import { firstRecords, openLedger } from "../../src/authority/ledger";
import { accept } from "../../src/authority/accept";
import { followHost } from "../../src/authority/saves";

export const GM = { id: "gm", name: "GM", isGM: true, owns: () => true };
export const player = (id, ...units) => ({ id, name: id, isGM: false, owns: (unit) => units.includes(unit) });

/** The least that a host does: it holds the records, and writes each save's changes into them. */
export function keeper(records) {
  let sent = 0;
  const store = (save) => {
    if (save.ok) Object.assign(records, save.changes);
    return save;
  };
  let last = {};
  const kept = {
    records,
    /** Read from the records alone, once for each state of them. */
    get ledger() {
      const stored = Object.values(records);
      const isRead = stored.length === last.stored?.length && stored.every((text, at) => text === last.stored[at]);
      if (!isRead) last = { stored, ...openLedger(records) };
      expect(last.error).toBeUndefined();
      return last.ledger;
    },
    get battle() {
      return kept.ledger.battle;
    },
    send(command, sender = GM, enforcement = "block") {
      const accepted = accept(kept.ledger, { id: `order ${++sent}`, sender, command }, enforcement);
      return accepted.ok ? store(accepted.complete(Array(accepted.dice).fill(11))) : accepted;
    },
    codeOf: (...order) => kept.send(...order).error?.code ?? "ok",
    follow: (commands, undoable) =>
      store(followHost(kept.ledger, { id: `follow ${++sent}`, sender: GM }, { commands, undoable })),
  };
  return kept;
}

export const keeperOf = (battle, limits) => keeper(firstRecords(battle, limits));
