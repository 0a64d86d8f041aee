import * as v from "valibot";
import type { Records } from "../../authority/records";
import type { Problem } from "../../engine/result";
import { readOwnWords } from "../../presentation/own-words";
import type { Translate } from "../../presentation/perspective";
import * as stored from "../../presentation/system-settings";
import type { SystemSettings } from "../../presentation/system-settings";
import { describedAdapter, hpSourceIn, type Description } from "../../systems/description";
import { GameSystem, type HitPoints } from "../../systems/game-system";
import { withCorrection, type Correction } from "../../systems/reaches";
import { readText } from "../../systems/read";
import { ask, close, download, editWorld, tell, type Action, type Opened } from "../actions";
import { wordFields } from "../own-words";
import {
  boxed,
  button,
  choice,
  column,
  fileField,
  fold,
  list,
  row,
  section,
  warning,
  words,
  type Part,
  type Parts,
} from "../parts";
import { defineScreen, type View } from "../screen";
import { actorTypeFields, hpFields, itemTypeFields, type Describing } from "./fields";

interface WorldActor {
  readonly id: string;
  readonly name: string;
  readonly items: { readonly contents: readonly unknown[] };
}

/** The game system, and the world's live actors and loose items. */
export interface GameWorld {
  readonly id: string;
  readonly title: string;
  readonly hasAdapter: boolean;
  /** An adapter may leave it to the GM to say where HP is. */
  readonly needsHpPath: boolean;
  readonly actors: readonly WorldActor[];
  readonly items: readonly unknown[];
  correctionOf(actor: WorldActor, item: unknown): Correction | undefined;
}

/** What a fight would make of one actor, and of the HP of all, if the description were saved. */
function preview(
  t: Translate,
  description: Description,
  { actors, correctionOf }: GameWorld,
  chosen: { key: string; value: string; onChange(id: string): Action },
): Parts {
  const sorted = [...actors].sort((a, b) => a.name.localeCompare(b.name));
  const actor =
    sorted.find(({ id }) => id === chosen.value) ?? sorted.find(({ items }) => items.contents.length > 0) ?? sorted[0];
  if (!actor) return words(t("anySystem.noActors"), "note");
  const system = new GameSystem(describedAdapter(description), "", () => undefined);
  const hpOf = (actor: WorldActor): HitPoints | undefined => system.hitPoints(actor, hpSourceIn(description, actor));
  const isDown = (actor: WorldActor): boolean => system.isDown(actor, hpSourceIn(description, actor));

  const hp = hpOf(actor);
  const figure = hp && `${t(hp.countsUp ? "system.harm" : "system.hp")} ${hp.value}${hp.max ? ` / ${hp.max}` : ""}`;
  const tally = { total: actors.length, found: actors.filter(hpOf).length, down: actors.filter(isDown).length };
  const items = actor.items.contents.flatMap((item) => {
    const profile = withCorrection(system.describeItem(item), correctionOf(actor, item));
    const ways = profile?.uses.map((use) => t(`items.way.${use.range ?? use.kind}`));
    return ways ? { lines: [readText(item, "name")], tag: ways.join(", ") || t("items.unclassified") } : [];
  });
  const options = sorted.map(({ id, name }) => ({ value: id, label: name }));
  return [
    choice({ ...chosen, label: t("anySystem.actor"), value: actor.id, options }),
    boxed(
      words(
        figure ? `${figure} · ${t(isDown(actor) ? "unit.down" : "anySystem.standing")}` : t("anySystem.hpNotFound"),
        "status",
      ),
      hp?.countsUp && !hp.max && words(t("anySystem.needsMax")),
      words(t("anySystem.tally", tally), "note"),
    ),
    items.length > 0 ? list({ look: "log", groups: () => [{ items }] }) : words(t("anySystem.noButtons"), "note"),
  ];
}

const exportButton = (t: Translate, { id }: GameWorld, text: () => string): Part =>
  button({ key: "export", label: t("anySystem.export"), onPress: () => download(id, text()) });

/** Settings that cannot be read are never written over. They can be exported as they are, or discarded. */
function rescue(t: Translate, game: GameWorld, world: Records, problem: Problem): View {
  const discard = editWorld((now) => {
    const changes = {
      ...(!stored.readDescription(now).ok && { systemDescription: "" }),
      ...(!readOwnWords(now).ok && { ownWords: "" }),
    };
    return { ok: true, changes };
  });
  const buttons = row(
    exportButton(t, game, () => JSON.stringify(world, null, 1)),
    button({
      key: "discard",
      label: t("anySystem.discard"),
      onPress: () => [ask(t("anySystem.discardQuestion")), discard],
    }),
  );
  return { parts: [warning(t, problem), buttons] };
}

function fileParts(
  t: Translate,
  game: GameWorld,
  settings: SystemSettings,
  load: (read: SystemSettings) => Action,
): Parts {
  const onChange = (text: string): Action => {
    const read = stored.importSettings(text);
    if (!read.ok) return read;
    const { system } = read;
    return [
      system !== game.id && ask(t("anySystem.otherSystem", { system })),
      load(read.settings),
      tell(t("anySystem.imported")),
    ];
  };
  return [
    exportButton(t, game, () => stored.exportSettings(settings, game.id)),
    fileField({
      key: "import",
      label: t("anySystem.import"),
      accept: ".json,application/json",
      maxBytes: stored.MAX_SYSTEM_FILE_BYTES,
      tooLarge: { code: "fileTooLarge", limit: stored.MAX_SYSTEM_FILE_MEGABYTES },
      onChange,
    }),
  ];
}

const draft = {
  edited: v.optional(stored.settingsSchema),
  previewed: v.optional(v.string(), ""),
  added: v.optional(v.array(v.object({ type: v.string(), text: v.string() })), []),
};

/**
 * The form in which a GM describes the game system, and renames ranges and lines. Nothing is stored before Save: half a
 * description, such as harm that does not count up yet, would fell every unit.
 */
export function defineSystemScreen(gameWorld: () => GameWorld): () => Opened {
  const window = { icon: "dice-d20", width: 860, height: 680 };
  const heading = { name: "system", scope: "world", draft, remembers: Object.keys(draft), window } as const;
  return defineScreen(heading, ({ t, world }, { edited, added }, { redraft, bind }) => {
    const [game, saved] = [gameWorld(), stored.readSettings(world)];
    if (!saved.ok) return rescue(t, game, world, saved.error);
    const settings = edited ?? saved.value;
    const { description } = settings;
    // An action in a list waits until a field is left, so the world is not surveyed again at each key.
    const edit = (changes: Partial<SystemSettings>): Action => {
      const next = stored.checkSettings({ ...settings, ...changes });
      return next.ok ? [redraft({ edited: next.value })] : next;
    };
    const describing: Describing = {
      t,
      description,
      added,
      change: (changes) => edit({ description: { ...description, ...changes } }),
      add: (type, text) => [text !== "" && redraft({ added: [...added, { type, text }] })],
    };
    const { actors } = game;
    const items = [...actors.flatMap(({ items }) => items.contents), ...game.items];
    const names = wordFields(t, settings.words, (words) => edit({ words }));
    const form = column(
      game.hasAdapter && boxed(words(t("anySystem.hasAdapter", { title: game.title }))),
      game.needsHpPath && [
        fold(t("system.hp"), "open", hpFields(t, "", description, actors, describing.change)),
        fold(t("anySystem.actorTypes"), "closed", actorTypeFields(describing, actors)),
      ],
      !game.hasAdapter && fold(t("anySystem.itemTypes"), "open", itemTypeFields(describing, items)),
      fold(t("screen.words"), "open", names),
      fold(t("anySystem.file"), "closed", fileParts(t, game, settings, edit)),
    );
    const previewed =
      !game.hasAdapter &&
      section(
        { layout: "column", region: "system-preview", title: t("anySystem.preview") },
        preview(t, description, game, bind("previewed")),
      );

    const forget = redraft({ edited: undefined, added: [] });
    const save = editWorld(() => ({ ok: true, changes: stored.settingsRecords(settings) }));
    return {
      parts: section({ layout: "columns" }, form, previewed),
      foot: row(
        button({
          key: "save",
          label: t("anySystem.save"),
          look: "primary",
          onPress: () => [edited && save, forget, close],
        }),
        button({ key: "revert", label: t("anySystem.revert"), onPress: () => forget }),
        edited && words(t("anySystem.unsaved"), "note"),
      ),
    };
  });
}
