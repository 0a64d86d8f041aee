import * as v from "valibot";
import { FACTS, type Fact } from "../../authority/host-view";
import { readOr } from "../../authority/records";
import { read } from "../../systems/read";
import { stampOf } from "../combat/lease";
import type { CombatStore } from "../combat/store";
import { Sequence } from "../core/async";
import { asFlags, inBackground, MODULE_ID, recordsOf } from "../core/module";
import type { Combats } from "./combats";

/** The fields of a row or a token that each fact is read from. */
const FIELDS: readonly (readonly [field: string, Fact])[] = [
  ["tokenId", "listed"],
  ["sceneId", "listed"],
  ["initiative", "initiative"],
  ["defeated", "defeated"],
  ["hidden", "hidden"],
  ["elevation", "raised"],
  ["level", "raised"],
];

const factsIn = (changes: object): Fact[] => FIELDS.flatMap(([field, fact]) => (field in changes ? fact : []));

/** An initiative change this soon after a round starts is the game system's reroll, whichever tab sent it. */
const REROLL_TIME = 1000;

// Foundry reports an edit's author only to open tabs. So players also record their edits in a flag on their User, for a
// GM who connects later. A record expires when the battle is next saved.

const ownEditsSchema = v.array(v.object({ stamp: v.string(), unit: v.string(), fact: v.picklist(FACTS) }));
const MAX_OWN_EDITS = 50;

const ownEditsOf = (user: User): v.InferOutput<typeof ownEditsSchema> =>
  readOr(ownEditsSchema, recordsOf(user), "edits", []);

/** Records the author of each edit that a battle follows. Edits before a fight, or while it is on hold, get none. */
export function watchAuthors(combats: Combats): void {
  const roundOpenedAt = new WeakMap<Combat, number>();
  const writes = new Sequence();

  const storeOf = (combat: Combat | null): CombatStore | undefined => combats.runnerById(combat?.id)?.store;

  function note(store: CombatStore, unit: string | null, fact: Fact, userId: string): void {
    const author = store.fight() ? userId : "";
    store.authors.note(unit, fact, author);
    if (author !== game.user.id || game.user.isGM || !unit || fact === "health" || fact === "conditions") return;
    const edit = { stamp: stampOf(store.combat), unit, fact };
    const edits = (): string => JSON.stringify([...ownEditsOf(game.user), edit].slice(-MAX_OWN_EDITS));
    inBackground(writes.add(() => game.user.update(asFlags({ edits: edits() }))));
  }

  function noteMove(store: CombatStore | undefined, userId: string): void {
    if (store?.fight()) store.authors.movers.add(userId);
  }

  function noteRow({ parent, tokenId }: Combatant, facts: readonly Fact[], userId: string): void {
    const store = storeOf(parent);
    if (!store) return;
    const isReroll = Date.now() - (roundOpenedAt.get(store.combat) ?? -Infinity) < REROLL_TIME;
    for (const fact of facts) note(store, tokenId, fact, fact === "initiative" && isReroll ? "" : userId);
    if (facts.includes("listed") || (facts.includes("initiative") && !isReroll)) noteMove(store, userId);
  }

  function noteActor(actor: unknown, fact: Fact, userId: string): void {
    const rows = game.combats.contents.flatMap(({ combatants }) => combatants.contents);
    for (const row of rows) if (row.actor && row.actor === actor) noteRow(row, [fact], userId);
  }

  Hooks.on("updateCombat", (combat, changes, _options, userId) => {
    if ("round" in changes && combat.round > 1) roundOpenedAt.set(combat, Date.now());
    if (read(changes, `flags.${MODULE_ID}.tracker`) !== undefined) storeOf(combat)?.authors.movers.clear();
    else if ("turn" in changes || "round" in changes) noteMove(storeOf(combat), userId);
  });
  for (const hook of ["createCombatant", "deleteCombatant"] as const)
    Hooks.on(hook, (row: Combatant, _options: object, userId: string) =>
      noteRow(row, ["listed", "initiative"], userId),
    );
  Hooks.on("updateCombatant", (row, changes, _options, userId) => noteRow(row, factsIn(changes), userId));
  Hooks.on("updateToken", ({ id, parent }, changes, _options, userId) => {
    for (const fact of factsIn(changes))
      for (const { store } of combats.allRunners())
        if (store.savedSceneId === parent?.id) note(store, id, fact, userId);
  });
  Hooks.on("updateActor", (actor, _changes, _options, userId) => noteActor(actor, "health", userId));
  for (const hook of ["createActiveEffect", "deleteActiveEffect"] as const) {
    Hooks.on(hook, ({ parent, statuses }: ActiveEffect, _options: object, userId: string) => {
      if (statuses.has(CONFIG.specialStatusEffects.DEFEATED)) noteActor(parent, "defeated", userId);
    });
  }
  // An effect may lie on an item, and some systems keep conditions as items.
  for (const action of ["create", "update", "delete"] as const)
    for (const kind of ["ActiveEffect", "Item"] as const)
      Hooks.on(`${action}${kind}`, (...args: unknown[]) => {
        const [document, userId] = [args[0], String(args.at(-1))];
        for (const path of ["parent", "parent.parent"]) noteActor(read(document, path), "conditions", userId);
      });
  for (const { store } of combats.allRunners())
    for (const user of game.users)
      for (const { stamp, unit, fact } of ownEditsOf(user))
        if (stamp === stampOf(store.combat) && store.fight()) store.authors.note(unit, fact, user.id);
}
