import { isSeating } from "../../engine/battle";
import { suggestedLinks, type Pair } from "../../presentation/gridless/drafting";
import { boardOf, layoutOf, readLayout } from "../../presentation/gridless/layout";
import { AWAY_BOX, outlineOf } from "../../presentation/gridless/plots";
import { boundsOf } from "../../presentation/gridless/polygons";
import { centreOf } from "../../presentation/shapes";
import { wordBareProblem } from "../../presentation/wording";
import { LINK_TRAITS, METHODS, refuseBadLayout } from "../../rules/gridless/board";
import { preparingScreen } from "../../screens/preparing";
import { historyScreen } from "../../screens/scene-edits";
import {
  BattleWindow,
  singlePart,
  type ClosingOptions,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "../apps/battle-window";
import { screenSection } from "../apps/screen-window";
import { inBackground, t } from "../core/module";
import { mapPictureOf } from "../scene/levels";
import { boardFrameOf, contextOf, setupOf, type SetupContext } from "../scene/setup";
import { objectName, preparedObjects } from "../sync/objects";
import type { Client } from "../ui/client";
import { BoxDragging } from "./box-dragging";
import type { LayoutEditor } from "./layout-editor";

export function methodContext({ combats }: Client, context: SetupContext): object {
  const { scene, setup } = context;
  return {
    methods: METHODS,
    method: layoutOf(setup.layouts.gridless).method,
    objects: preparedObjects(context).map(objectName).join(", "),
    locked: combats.fightsOn(scene).some(({ battle }) => !isSeating(battle)),
  };
}

/** Cards, zones and links. Every change is saved at once, and a running battle follows. */
export class LayoutWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: ["battle-zones-layout"],
    window: { title: "BATTLEZONES.gridless.editor.title", icon: "fa-solid fa-draw-polygon", resizable: true },
    position: { width: 960, height: 680, top: 40, left: 96 },
  };

  static override PARTS: WindowParts = singlePart("gridless/layout");

  private readonly dragging: BoxDragging;

  constructor(
    client: Client,
    private readonly editor: LayoutEditor,
    readonly scene: Scene,
  ) {
    super(client, { id: `battle-zones-layout-${scene.id}` });
    this.dragging = new BoxDragging(editor);
  }

  /** The canvas has more to take hold of while the window is open. */
  override open(): void {
    super.open();
    this.client.refresh();
  }

  override close(options?: ClosingOptions): Promise<this> {
    this.client.refresh();
    return super.close(options);
  }

  protected override isWanted(): boolean {
    return game.scenes.has(this.scene.id ?? "") && setupOf(this.scene).rules === "gridless";
  }

  protected prepare(): object {
    const { scene } = this;
    const context = contextOf(scene);
    const boardFrame = boardFrameOf(context);
    const { frame } = boardFrame;
    const read = readLayout(boardFrame.layout);
    const common = { sceneId: scene.id, steps: screenSection(this.client, historyScreen(), scene) };
    if (!read.ok) return { ...common, problem: wordBareProblem(t, read.error) };

    const { method, landmarks, zones, links, regions } = read.value;
    const board = boardOf(boardFrame.layout);
    const fault = board && refuseBadLayout(board);
    const restored = zones.filter(({ id }) => regions.includes(id) && !scene.regions.has(id));
    const end = (id: string): object => {
      const zone = zones.find((candidate) => candidate.id === id);
      return { id, name: zone?.name ?? id, ...(zone && centreOf(boundsOf(outlineOf(frame, zone)))) };
    };
    const ends = ([from, to]: Pair): object => ({ key: [from, to].sort().join("-"), from: end(from), to: end(to) });
    return {
      ...methodContext(this.client, context),
      ...common,
      preparing: screenSection(this.client, preparingScreen(), scene),
      warning: fault && wordBareProblem(t, fault.error),
      frame,
      map: { src: mapPictureOf(scene), ...scene.dimensions.sceneRect },
      away: AWAY_BOX,
      boxes: (method === "zones" ? zones : landmarks).filter(({ points }) => !points),
      zones: zones.map(({ id, points }) => ({ ...end(id), points: points?.map(({ x, y }) => `${x},${y}`).join(" ") })),
      regions: [...scene.regions, ...restored].map(({ id, name }) => ({ id, name, used: regions.includes(id ?? "") })),
      links: links.map((link) => ({
        ...ends(link.between),
        oneWay: link.oneWay,
        traits: LINK_TRAITS.map((name) => ({ name, on: link[name] })),
      })),
      traits: LINK_TRAITS,
      suggested: method === "zones" && suggestedLinks(boardFrame).map(ends),
    };
  }

  protected override async _onRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onRender(context, options);
    for (const box of this.element.querySelectorAll<HTMLElement>("[data-box]")) this.dragging.attend(box);
    const names = this.element.querySelector<HTMLElement>('[name="names"]');
    if (!names) return;
    names.onkeydown = ({ key }) => {
      if (key === "Enter") inBackground(this.editor.editBy(names));
    };
  }
}

export function openLayout(client: Client, editor: LayoutEditor, scene: Scene | undefined): void {
  if (scene) client.windows.open(`layout ${scene.id}`, () => new LayoutWindow(client, editor, scene));
}
