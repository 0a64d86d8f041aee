import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "../apps/battle-window";
import { emit, listen } from "../combat/messages";
import { scratchMark } from "../core/flags";
import { t } from "../core/module";
import { settle, until, whisperToSelf, type Findings, type ModuleParts, type Scratch, type Trials } from "./scratch";

/** A window to try things on, built as the module's others are. */
class Probe extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-probe",
    window: { title: "BATTLEZONES.selfCheck.title" },
    position: { width: 300, height: "auto" },
  };

  static override PARTS: WindowParts = singlePart("self-check/probe");

  hasChanged = false;

  protected prepare(): object {
    return {};
  }

  /** Only the trial decides when it is drawn. */
  override refresh(): void {}

  protected override async onChange(): Promise<void> {
    this.hasChanged = true;
  }
}

const onProbe =
  (trial: (probe: Probe) => Promise<Findings>) =>
  async ({ client }: ModuleParts): Promise<Findings> => {
    const probe = new Probe(client);
    try {
      await probe.render({ force: true });
      return await trial(probe);
    } finally {
      await probe.close();
    }
  };

/** No animation is over this soon. */
const INSTANT = 50;
/** In pixels: more than a window's borders, and less than any content. */
const FRAME = 10;

/** These need no scratch documents, and come first: a browser allows a pop-up only just after a click. */
export const OPENING_TRIALS: Trials<ModuleParts> = {
  detachedWindow: onProbe(async (probe) => {
    if (game.release.generation < 14) return undefined;
    const detach: unknown = Reflect.get(probe, "detachWindow");
    if (typeof detach !== "function") return { needed: [], believed: [false] };
    await detach.call(probe);
    // The browser may have blocked the pop-up.
    if (!(await until(() => probe.element.ownerDocument !== document))) return undefined;
    await probe.render();
    probe.element.querySelector<HTMLElement>("[data-change]")?.click();
    return [await until(() => probe.hasChanged)];
  }),

  animatedClose: onProbe(async (probe) => {
    const { element } = probe;
    const start = Date.now();
    await probe.close();
    const wasAnimated = Date.now() - start > INSTANT;
    const closed = [!element.isConnected, !probe.rendered];
    await probe.render({ force: true });
    return { needed: [...closed, probe.rendered && probe.element.isConnected], believed: [wasAnimated] };
  }),

  minimisedWindow: onProbe(async (probe) => {
    await probe.minimize();
    await settle();
    const { offsetHeight } = probe.element;
    const header = probe.element.querySelector<HTMLElement>(".window-header")?.offsetHeight ?? 0;
    return [probe.minimized, offsetHeight - header < FRAME];
  }),

  /** Every other tab answers, and the answer counts only if the server names another user as its sender. */
  async roundTrip() {
    if (!game.users.some((user) => user.active && user !== game.user)) return undefined;
    const id = foundry.utils.randomID();
    let isAnswered = false;
    const stop = listen((message, sender) => {
      isAnswered ||= message.kind === "echo" && message.id === id && sender !== game.user;
    });
    emit({ kind: "call", id });
    return [await until(() => isAnswered).finally(stop)];
  },
};

/** A pop-up lasts five seconds. */
const POP_UP_TIMEOUT = 7000;

async function addTo(card: ChatMessage): Promise<void> {
  await card.update({ content: `${card.content}.` });
  await settle();
}

const elementsOf = ({ id }: ChatMessage, within: string = ""): HTMLElement[] => [
  ...document.querySelectorAll<HTMLElement>(`${within} [data-message-id="${id}"]`),
];
const isShown = ({ style, hidden }: HTMLElement): boolean => style.display !== "none" && !hidden;

/** What the module tells the table in chat and in the journal. */
export const CHAT_TRIALS: Trials<Scratch> = {
  async updatedCard() {
    const card = await whisperToSelf(t("selfCheck.title"));
    const popUps = (): number => (card ? elementsOf(card, "#chat-notifications").filter(isShown).length : 0);
    // Nothing pops up while the chat is in view.
    if (!card || popUps() === 0) return undefined;
    await addTo(card);
    const shown = popUps();
    const hasGone = await until(() => popUps() === 0, POP_UP_TIMEOUT);
    await addTo(card);
    return [shown === 1, hasGone, popUps() === 1];
  },

  async updatedWhisper() {
    const card = await whisperToSelf(t("selfCheck.title"));
    if (!card) return [false];
    // This tab now has it as any other user's has.
    Object.defineProperties(card, { visible: { value: false }, isContentVisible: { value: false } });
    for (const element of elementsOf(card)) element.remove();
    await addTo(card);
    return { needed: [!elementsOf(card).some(isShown)], believed: [elementsOf(card).length > 0] };
  },

  async sharedReport({ scene }) {
    const player = game.users.find(({ isGM }) => !isGM);
    if (!player) return undefined;
    const { name } = scene;
    const entry = await JournalEntry.create({ name, pages: [{ name, type: "text" }], ...scratchMark() });
    const [page] = entry?.pages.contents ?? [];
    if (!entry || !page) return [false];
    const wasPrivate = !entry.testUserPermission(player, "LIMITED");
    // Shared in this tab only, so that it appears in nobody's journal.
    entry.updateSource({ ownership: { default: CONST.DOCUMENT_OWNERSHIP_LEVELS.OBSERVER } }, {});
    const mayRead = entry.testUserPermission(player, "OBSERVER") && page.testUserPermission(player, "OBSERVER");
    return [wasPrivate, mayRead, !page.testUserPermission(player, "OWNER")];
  },
};
