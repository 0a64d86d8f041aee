import * as v from "valibot";
import { isWeapon } from "../../engine/attacks";
import { areHostile, findUnit, idsOf, isActive, isSeating, type Unit } from "../../engine/battle";
import { actionsFor, optionOf, type Action } from "../../presentation/action-menu";
import { friendsWarning, genericArea } from "../../presentation/areas";
import { buttonCommandFor, isOffTurnUse, partingTarget, possibleTargets } from "../../presentation/item-commands";
import { listNames, nameOf } from "../../presentation/perspective";
import { waitingHits, wordHit } from "../../presentation/status-view";
import { conditionWords } from "../../presentation/unit-view";
import { stateOf } from "../../presentation/wording";
import { editWorld } from "../../screens/actions";
import { choice, rows, words } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { REACH_NAMES } from "../../systems/reaches";
import {
  aside,
  button,
  card,
  line,
  note,
  paged,
  section,
  strong,
  urgentSection,
  warning,
  type Content,
  type Html,
} from "../chat/widgets";
import { currentFight, type FightView } from "../fight";
import { characterOf, reachKey, type Attack } from "../sheets/characters";
import { t } from "../text";
import { commandLink, fightLink, headingOf } from "./controls";

/** Lets the player tick whom an area catches. Undefined if the action can be no area. */
export function areaCard(
  { fight, view }: FightView,
  unit: Unit,
  { key, label, choices }: Action,
  ticked: readonly string[],
  pageNumber: number,
): Html | undefined {
  const area = choices[0] && genericArea(view, choices[0].command, fight.setup.enforcement);
  if (!area) return undefined;
  const inReach = area.candidates.filter(({ id }) => area.aim([id]).legal);
  const caught = inReach.filter(({ id }) => ticked.includes(id));
  const ids = idsOf(caught);
  const link = (caught: string[], pageNumber: number): Html =>
    fightLink(fight, "list", { unit: unit.id, action: key, caught, pageNumber });
  const { shown, pager } = paged(inReach, pageNumber, (to) => link(ids, to));
  const rows = shown.map((other) => {
    const isTicked = ids.includes(other.id);
    const href = link(isTicked ? ids.filter((id) => id !== other.id) : [...ids, other.id], pageNumber);
    return line(
      button(nameOf(view, other.id), href, isTicked ? "pressed" : "plain"),
      aside(stateOf(view, other), conditionWords(view, other)),
    );
  });
  const cast = t("area.catch", { units: listNames(view, ids) });
  const friends = friendsWarning(view, area, caught);
  return card(
    { ...headingOf({ fight, view }, unit), subtitle: label },
    section(note(t("area.whom")), rows, pager),
    section(
      friends && line(strong(friends)),
      ids.length > 0 && button(cast, commandLink(fight, area.aim(ids).command), "primary"),
    ),
  );
}

// A character's own attacks as actions, the GM's screen for their reach, and the hits that wait for Apply.

const MAX_HITS_LISTED = 12;

/** `likely` are the legal choices that the unit's card shows: enemies who stand or, for healing, friends. */
export type UnitAction = Action & { readonly likely?: Action["choices"] };

function attackAction({ fight, view }: FightView, unit: Unit, { name, uses }: Attack): UnitAction | undefined {
  const { battle } = view;
  const mover = partingTarget(battle, unit);
  if (!uses || !(unit.acting || uses.some(isOffTurnUse))) return undefined;
  const direct = !!mover || uses.every(({ kind }) => kind === "self");
  const isLikely = (other: Unit): boolean =>
    uses.some(({ heals }) => heals) ? !areHostile(unit, other) : areHostile(unit, other) && isActive(other);
  const choices = (direct ? [undefined] : possibleTargets(view, unit, uses)).map((other) => ({
    ...buttonCommandFor(battle, unit, name, uses, other ? [other.id] : []),
    isLikely: !!other && isLikely(other),
  }));
  const best = choices.find(({ verdict }) => verdict.ok) ?? choices.find((each) => each.isLikely) ?? choices[0];
  if (!best?.charged) return undefined;
  const likely = choices.filter(({ isLikely, verdict, use }) => isLikely && verdict.ok && !use.area);
  const { enabled, overridable, reason } = optionOf(view, best, fight.setup.enforcement);
  const look = { key: `item ${name}`, icon: "", label: name, aimed: true, direct };
  return { ...look, choices, likely, enabled, overridable, reason };
}

/** A unit's own attacks, and then the rule set's actions. Those include the plain attacks, until its own have a reach. */
export function unitActions(fightView: FightView, unit: Unit): UnitAction[] {
  const { fight, view } = fightView;
  const { attacks = [], isOn2014Sheet } = (!isSeating(view.battle) && characterOf(fight, unit.id)) || {};
  const own = isActive(unit) ? attacks.flatMap((attack) => attackAction(fightView, unit, attack) ?? []) : [];
  const kinds = attacks.flatMap(({ uses = [] }) => uses.map(({ kind }) => kind));
  // The sheet lists all weapons, but not all spells.
  const isReplaced = ({ choices: [first] }: Action): boolean => {
    const kind = first?.command.type === "attack" && first.command.kind;
    return !!kind && (isOn2014Sheet ? isWeapon(kind) || attacks.some(({ row }) => row) : kinds.includes(kind));
  };
  return [...own, ...actionsFor(view, unit, fight.setup.enforcement).filter((action) => !isReplaced(action))];
}

export const reachScreen = defineScreen(
  { name: "reach", scope: "fight", draft: { unit: v.string() }, window: { icon: "ruler" } },
  ({ fight: { view } }, { unit }) => {
    const fight = currentFight();
    const character = fight && findUnit(view.battle, unit) && characterOf(fight, unit);
    if (!character) return undefined;
    const options = [undefined, ...REACH_NAMES].map((value) => ({
      value,
      label: t(`reclassify.choice.${value ?? "auto"}`),
    }));
    const attacks = character.attacks.map(({ name, reach }) => {
      const key = reachKey(character.id, name);
      const field = choice({
        key,
        label: t("reclassify.reach"),
        value: reach,
        options,
        onChange: (to) => editWorld(() => ({ ok: true, changes: { [key]: to ? JSON.stringify(to) : "" } })),
      });
      return { label: name, cells: [field] };
    });
    return {
      parts: [
        words(t("roll20.sheets.reachHint", { unit: nameOf(view, unit) }), "note"),
        rows({ columns: [], rows: attacks }),
      ],
    };
  },
);

/** Apply names its hits, so that an old button applies none that came later. */
export function hitsBlock({ fight, view }: FightView): Content {
  const hits = waitingHits(fight.battle);
  const listed = hits.slice(0, MAX_HITS_LISTED).map((hit) => {
    const skip = commandLink(fight, { type: "applyHits", apply: [], skip: [hit.entry] });
    return line(wordHit(view, hit), " ", aside(hit.working), " ", button(t("roll20.sheets.skip"), skip, "quiet"));
  });
  const count = hits.length - listed.length;
  const apply = commandLink(fight, { type: "applyHits", apply: hits.map(({ entry }) => entry) });
  return urgentSection(
    line(strong(t("roll20.sheets.hitsWait", { count: hits.length }))),
    listed,
    count > 0 && note(t("roll20.moreInLog", { count })),
    line(button(t("orders.apply"), apply, "primary")),
  );
}

/** Once the fight is over, the GM is given the waiting hits to apply by hand. */
export function hitsLeft({ fight, view }: FightView): Content {
  const hits = waitingHits(fight.battle).map((hit) =>
    t("deed.working", { sentence: wordHit(view, hit), working: hit.working }),
  );
  return hits.length > 0 && warning(t("orders.hitsLeft", { hits: hits.join("; ") }));
}
