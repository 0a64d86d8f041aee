import * as v from "valibot";
import type { Result } from "../engine/result";
import { textSchema } from "../engine/schemas";
import { areasOf } from "../presentation/gridless/drafting";
import { layoutOf } from "../presentation/gridless/layout";
import { withoutOverlaps } from "../presentation/labels";
import type { Translate } from "../presentation/perspective";
import { presenterOf } from "../presentation/presenters";
import type { Rect } from "../presentation/shapes";
import { withTerrainOf } from "../presentation/terrain";
import { ask, download, editScene, editWorld, type Action } from "./actions";
import { button, fileField, row, section, textField, warning, words, type Part, type Picture } from "./parts";
import * as library from "./saved-layouts";
import { readyLayouts, sceneWith, type SavedLayout } from "./saved-layouts";
import { historyRow } from "./scene-edits";
import { defineScreen, type SceneTable } from "./screen";

/** A library that cannot be read is never written over. */
const change = (make: (entries: SavedLayout[]) => Result<{ entries: SavedLayout[]; news?: string }>): Action =>
  editWorld((world) => {
    const stored = library.readLibrary(world);
    const made = stored.ok ? make(stored.entries) : stored;
    return made.ok ? { ...made, changes: { library: library.libraryText(made.entries) } } : made;
  });

const keep = ({ t }: SceneTable, made: Result<{ entry: SavedLayout }>): Action =>
  change((entries) => {
    const kept = made.ok ? library.withEntry(entries, made.entry) : made;
    return kept.ok ? { ...kept, news: t("library.kept", { name: kept.name }) } : kept;
  });

function use({ t, scene }: SceneTable, entry: SavedLayout): Action {
  const { name } = entry;
  const isInFight = scene.battles.length > 0 && sceneWith(entry, scene.records, scene.battles).ok;
  const edit = editScene(({ records, battles }) => {
    const made = sceneWith(entry, records, battles);
    return made.ok ? { ...made, news: t("library.used", { name, scene: scene.name }) } : made;
  });
  return [isInFight && ask(t("library.fightQuestion", { name })), edit];
}

const THUMBNAIL: Rect = { x: 0, y: 0, width: 2400, height: 1600 };

/** Cells are larger than usual, so that names are legible. The Ground Grid keeps its usual squares. */
function thumbnailOf(t: Translate, { rules, layout }: SavedLayout): Picture {
  const boardFrame = { frame: THUMBNAIL, cell: rules === "ground" ? 100 : 200, direction: "across", layout } as const;
  const shapes = withoutOverlaps([presenterOf({ rules }).draw(boardFrame, t, null)]).layers.flat();
  return { size: THUMBNAIL, shapes, areas: rules === "gridless" ? areasOf(layoutOf(layout)) : [] };
}

function tile(table: SceneTable, shelf: "saved" | "ready", entry: SavedLayout): Part {
  const { t } = table;
  const { name, rules } = entry;
  const named = (verb: "use" | "export" | "delete"): { key: string; label: string; short: string } => ({
    key: `${verb} ${shelf} ${name}`,
    label: t(`library.${verb}`, { name }),
    short: verb === "use" ? name : t(`roll20.library.${verb}`),
  });
  const picture = (): Picture => thumbnailOf(t, entry);
  const save = (): Action => download(`layout-${name}`, library.exportLayout(entry));
  const remove = (): Action => [
    ask(t("library.deleteQuestion", { name })),
    change((entries) => ({ ok: true, entries: entries.filter((each) => each.name !== name) })),
  ];
  return row(
    button({ ...named("use"), picture, hint: t(`ruleSet.${rules}`), onPress: () => use(table, entry) }),
    button({ ...named("export"), look: "icon", icon: "file-export", onPress: save }),
    shelf === "saved" && button({ ...named("delete"), look: "icon", icon: "trash", onPress: remove }),
  );
}

/** The ready and the saved layouts, for use on one scene. */
export const libraryScreen = defineScreen(
  {
    name: "library",
    scope: "scene",
    draft: { name: v.optional(textSchema, "") },
    window: { icon: "map", width: 760, height: 680 },
  },
  (table, { name }, { redraft, bind }) => {
    const { t, scene, fight } = table;
    if (scene.isOnHold) return undefined;
    const stored = library.readLibrary(table.world);
    const shelfOf = (shelf: "saved" | "ready", entries: readonly SavedLayout[]): Part =>
      section(
        { layout: "tiles", title: t(`library.${shelf}`) },
        entries.map((entry) => tile(table, shelf, entry)),
      );
    const battle = fight?.view.battle;
    const { layout, frame } = (fight ?? scene).boardFrame;
    const save = (): Action => {
      const shown = battle ? withTerrainOf(battle, layout) : layout;
      return [keep(table, library.entryOf(name, (battle ?? scene.setup).rules, shown, frame)), redraft({ name: "" })];
    };
    const label = t("library.name");
    const tools = row(
      textField({ ...bind("name"), label, placeholder: label }),
      button({
        key: "save",
        label: t("library.save"),
        short: t("roll20.library.save"),
        look: "primary",
        onPress: save,
      }),
      fileField({
        key: "import",
        label: t("library.import"),
        inChat: t("roll20.library.howToImport"),
        accept: ".json,application/json",
        maxBytes: library.MAX_LAYOUT_BYTES,
        tooLarge: { code: "layoutTooLarge", limit: library.MAX_LAYOUT_KILOBYTES },
        onChange: (text) => keep(table, library.importLayout(text)),
      }),
    );
    return {
      parts: [
        words(t("library.hint", { scene: scene.name }), "note"),
        stored.ok ? shelfOf("saved", stored.entries) : warning(t, stored.error),
        shelfOf("ready", readyLayouts(t)),
      ],
      foot: [tools, historyRow(table)],
    };
  },
);
