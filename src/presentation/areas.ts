import type { Enforcement } from "../authority/permission";
import { areHostile, findUnit, idsOf, isActive, type Unit } from "../engine/battle";
import type { Condition } from "../engine/vocabulary";
import type { Command } from "../rules";
import type { Use } from "../systems/adapter";
import { aimedAt, type ActionOption } from "./action-menu";
import { possibleTargets } from "./item-commands";
import { listNames, nameOf, type Perspective } from "./perspective";
import { presenterOf } from "./presenters";
import { conditionsShown } from "./unit-view";

// Whom an area catches. A board that is not to scale cannot say, so the player does, starting from a suggestion.

/** The units that the player has ticked, by the key of their crowd. */
export type Ticks = Readonly<Record<string, readonly string[]>>;

export interface Area<Option extends ActionOption = ActionOption> extends Pick<Use, "catches" | "heals"> {
  readonly user: Unit;
  /** Whom it may catch, the likeliest first. */
  readonly candidates: readonly Unit[];
  aim(targets: readonly string[]): Option;
}

/** What an option has besides, if it is aimed at some or all of a crowd. */
export interface Catch {
  readonly crowd: string;
  readonly members: readonly { id: string; name: string; conditions: Condition[]; isTicked: boolean }[];
  /** Names the friends who would be harmed. */
  readonly warning: string | undefined;
}

export function friendsWarning(view: Perspective, { user, heals }: Area, caught: readonly Unit[]): string | undefined {
  const friends = heals ? [] : caught.filter((unit) => !areHostile(user, unit) && !unit.object);
  return friends.length > 0 ? view.t("area.friends", { units: listNames(view, idsOf(friends)) }) : undefined;
}

/** An area of unknown size takes the whole crowd. Harm of a known size is aimed to spare its user. */
function suggestedAmong(members: readonly Unit[], { user, catches, heals }: Area): string[] {
  if (catches === undefined) return idsOf(members);
  const isLikely = (unit: Unit): boolean => (heals ? !areHostile(user, unit) : isActive(unit) && unit.id !== user.id);
  return idsOf(members.filter((unit) => isLikely(unit) && !unit.object).slice(0, catches));
}

/** An option for each line, place or huddle in reach, in the order of their likeliest members. */
export function areaOptions<Option extends ActionOption>(
  view: Perspective,
  area: Area<Option>,
  ticks: Ticks,
  isOfferedAlone: (id: string) => boolean = () => true,
): (Option & Catch)[] {
  const inReach = area.candidates.filter(({ id }) => area.aim([id]).legal);
  const crowds = (presenterOf(view.battle).crowds?.(view) ?? []).flatMap((crowd) => {
    const ids = new Set(crowd.ids);
    const members = inReach.filter(({ id }) => ids.has(id));
    const [first, second] = members;
    if (!first || (!second && isOfferedAlone(first.id))) return [];
    return { ...crowd, members, rank: inReach.indexOf(first), key: idsOf(members).sort().join() };
  });
  // A huddle may be all that is in reach of its zone.
  const distinct = [...new Map(crowds.map((crowd) => [crowd.key, crowd])).values()].sort((a, b) => a.rank - b.rank);
  return distinct.map(({ key, label, place, ids, members }) => {
    const ticked = new Set(ticks[key] ?? suggestedAmong(members, area));
    const caught = members.filter(({ id }) => ticked.has(id));
    const [count, total] = [caught.length, ids.length];
    return {
      ...area.aim(idsOf(caught)),
      ...(count === 0 && { legal: false, reason: view.t("area.nobody") }),
      label: count === total ? label : view.t("area.some", { place, count, total }),
      note: listNames(view, idsOf(caught)),
      crowd: key,
      members: members.map((unit) => ({
        id: unit.id,
        name: nameOf(view, unit.id),
        conditions: conditionsShown(view, unit),
        isTicked: ticked.has(unit.id),
      })),
      warning: friendsWarning(view, area, caught),
    };
  });
}

/** A generic spell or touch, made as an area. */
export function genericArea(view: Perspective, attack: Command, enforcement: Enforcement): Area | undefined {
  const user = findUnit(view.battle, attack.unit ?? "");
  if (!user || attack.type !== "attack" || (attack.kind !== "spell" && attack.kind !== "touch")) return undefined;
  const candidates = possibleTargets(view, user, [{ kind: attack.kind }]);
  candidates.sort((a, b) => Number(areHostile(user, b)) - Number(areHostile(user, a)));
  return { user, candidates, aim: (targets) => aimedAt(view, { ...attack, area: true }, targets, enforcement) };
}

export function crowdOptions(
  view: Perspective,
  attack: Command,
  enforcement: Enforcement,
  ticks: Ticks = {},
): (ActionOption & Catch)[] {
  const area = genericArea(view, attack, enforcement);
  // A lone unit is already offered by name, unless it cannot be targeted alone, as in the dark.
  return area ? areaOptions(view, area, ticks, (id) => aimedAt(view, attack, [id], enforcement).legal) : [];
}
