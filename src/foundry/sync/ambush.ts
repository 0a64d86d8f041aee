import { inBackground } from "../core/module";
import { Sequence } from "../core/sequence";
import { enabledContext } from "../scene/setup";

/** An update option that marks our own mirroring writes, so that they are not mirrored back. */
const ECHO = "battleZonesEcho";

const isEcho = (options: object): boolean => ECHO in options;

/** Hides or shows tokens, and then their rows in these combats, with one update for each scene and combat. */
export async function writeHiding(
  wanted: ReadonlyMap<TokenDocument, boolean>,
  combats: readonly Combat[],
): Promise<void> {
  const options: object = { [ECHO]: true };
  const changeTo = (
    document: Combatant | TokenDocument,
    token: TokenDocument | null,
  ): { _id: string | null; hidden: boolean }[] => {
    const hidden = (token && wanted.get(token)) ?? document.hidden;
    return hidden === document.hidden ? [] : [{ _id: document.id, hidden }];
  };
  for (const scene of new Set([...wanted.keys()].flatMap(({ parent }) => parent ?? []))) {
    const tokens = scene.tokens.contents.flatMap((token) => changeTo(token, token));
    if (tokens.length > 0) await scene.updateEmbeddedDocuments("Token", tokens, options);
  }
  for (const combat of combats) {
    const rows = combat.combatants.contents.flatMap((row) => changeTo(row, row.token));
    if (rows.length > 0) await combat.updateEmbeddedDocuments("Combatant", rows, options);
  }
}

/**
 * Keeps a token and its rows hidden or shown together, until a battle controls the token and `pushHiding` takes over.
 * Foundry hides each separately, which would leave an ambusher visible on the map or in the tracker.
 */
export function watchAmbushes(isInBattle: (token: TokenDocument) => boolean): void {
  const wanted = new Map<TokenDocument, boolean>();
  const writes = new Sequence();

  async function write(): Promise<void> {
    const due = new Map([...wanted].filter(([token]) => enabledContext(token.parent) && !isInBattle(token)));
    wanted.clear();
    if (due.size > 0) await writeHiding(due, game.combats.contents);
  }

  function want(token: TokenDocument | null, hidden: boolean): void {
    if (!token || game.users.activeGM !== game.user) return;
    wanted.set(token, hidden);
    inBackground(writes.add(write));
  }

  function hideHalfHidden({ token, hidden }: Combatant): void {
    if (token && token.hidden !== hidden && !wanted.has(token)) want(token, true);
  }

  const hideAllHalfHidden = (): void => game.combats.forEach(({ combatants }) => combatants.forEach(hideHalfHidden));

  Hooks.on("updateToken", (token, changes, options) => {
    if ("hidden" in changes && !isEcho(options)) want(token, token.hidden);
  });
  Hooks.on("updateCombatant", ({ token, hidden }, changes, options) => {
    if ("hidden" in changes && !isEcho(options)) want(token, hidden);
  });
  Hooks.on("createCombatant", hideHalfHidden);
  Hooks.on("createCombat", hideAllHalfHidden);
  // The scene may have been enabled just now.
  Hooks.on("updateScene", hideAllHalfHidden);
  hideAllHalfHidden();
}
