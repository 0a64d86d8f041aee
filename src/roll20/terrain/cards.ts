import type { Battle } from "../../engine/battle";
import type { Result } from "../../engine/result";
import type { Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { battleSetup } from "../../presentation/scene-setup";
import { terrainRows, type TerrainRow } from "../../presentation/terrain/editing";
import { describeTerrain } from "../../presentation/terrain/words";
import { createBattle } from "../../rules";
import { historyLine, menuButton } from "../cards/buttons";
import { opening, pageHeading, pageLink } from "../cards/controls";
import type { Html } from "../chat/html";
import { askText } from "../chat/links";
import { card, line, note, paged, section, strong, toggle } from "../chat/widgets";
import { fightOn } from "../fight";
import { boardFrameOf, type PageContext } from "../pages";
import { GM } from "../people";
import { t } from "../text";

const PLACES_PER_PAGE = 7;
const WORDED = ["hazard", "note", "gmNote"] as const;

/** Between fights the battle is one with no units, so that the engine judges the preparations too. */
export function terrainView(context: PageContext): Result<{ view: Perspective }> {
  const running = fightOn(context.page.id)?.battle;
  const found: Result<{ battle: Battle }> = running
    ? { ok: true, battle: running }
    : createBattle(battleSetup(context.setup, boardFrameOf(context), []));
  return found.ok ? { ok: true, view: { battle: found.battle, viewer: GM, t, isNpc: () => true } } : found;
}

/** A button changes one trait, so that one left in the chat cannot bring back the others as they then were. */
function placeSection(context: PageContext, view: Perspective, row: TerrainRow, pageNumber: number): Html {
  const { at, side, label, traits } = row;
  const to = (change: object): Html => pageLink(context, "setterrain", { at, side, change, pageNumber });
  const switches = (presenterOf(view.battle).terrain?.switches ?? []).map((name) =>
    toggle(t(`terrain.trait.${name}`), to({ [name]: !traits[name] }), traits[name]),
  );
  const worded = WORDED.map((name) =>
    toggle(
      opening(t(`roll20.terrain.${name}`)),
      to({ [name]: askText(t(`roll20.terrain.ask.${name}`)) }),
      !!traits[name],
    ),
  );
  const { hazard, note: open, gmNote } = traits;
  return section(
    line(strong(label)),
    line(switches, worded),
    note(describeTerrain(view, { hazard, note: open, gmNote })),
  );
}

export function terrainCard(context: PageContext, view: Perspective, pageNumber: number): Html {
  const linkTo = (pageNumber: number): Html => pageLink(context, "terrain", { pageNumber });
  const { shown, pager } = paged(terrainRows(view), pageNumber, linkTo, PLACES_PER_PAGE);
  return card(
    pageHeading(context, t("terrain.title")),
    shown.map((row) => placeSection(context, view, row, pageNumber)),
    section(pager, !fightOn(context.page.id) && historyLine(context), menuButton()),
  );
}
