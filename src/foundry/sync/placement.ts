import { memoize } from "../../engine/memoize";
import { listNames } from "../../presentation/perspective";
import { fightsOn, holdsToken, perspectiveOf, type Fight } from "../fights";
import { notify, t } from "../module";
import { boxOf, isSameSpot, sendTokens, wantedBoxes } from "./tokens";

/** Without a limit, a Region that teleports or a module that snaps tokens would be fought with for ever. */
const MOST_SENDINGS = 5;

/** How often each token has been sent to a spot since the battle last changed. */
const sendingsIn = memoize((_battle: object) => new Map<string, number>());
const reported = new Set<string>();

function reportStrays(fight: Fight, ids: readonly string[]): void {
  const news = ids.filter((id) => !reported.has(id));
  for (const id of news) reported.add(id);
  if (news.length > 0) notify("warn", t("notice.tokenStrays", { units: listNames(perspectiveOf(fight), news) }));
}

/** Moves every token that is not where the battle says. */
export async function placeTokens(fight: Fight): Promise<void> {
  const fights = fightsOn(fight.scene);
  const isOurs = (id: string): boolean => fights.find((other) => holdsToken(other, id))?.combat === fight.combat;
  const sendings = sendingsIn(fight.battle);
  const astray = [...wantedBoxes(fight)].flatMap(([id, spot]) => {
    const token = fight.scene.tokens.get(id);
    const key = `${id} ${spot.x} ${spot.y}`;
    return token && !isSameSpot(boxOf(token), spot) && isOurs(id)
      ? { id, spot, key, sent: sendings.get(key) ?? 0 }
      : [];
  });
  reportStrays(
    fight,
    astray.flatMap(({ id, sent }) => (sent < MOST_SENDINGS ? [] : id)),
  );
  const due = astray.filter(({ sent }) => sent < MOST_SENDINGS);
  await sendTokens(
    fight.scene,
    due.map(({ id, spot }) => [id, spot]),
    true,
  );
  for (const { key, sent } of due) sendings.set(key, sent + 1);
}
