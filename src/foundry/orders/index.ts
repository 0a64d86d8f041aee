import { timeLeft, waitingHits, wordHit } from "../../presentation/status-view";
import { waitingScreen } from "../../screens/waiting";
import { screenSection } from "../apps/screen-window";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { RuleSetPlugin, Section } from "../combat/plugins";
import { isTag } from "../core/dom";
import { inBackground, recordsOf, t } from "../core/module";
import { renderSection } from "../core/templates";
import { stepsOf, whisperLine } from "../sync/chat";
import type { Client } from "../ui/client";

const TICK = 500;

/** Keeps the timer in a window up to date, with no redraw. It does nothing while there is none. */
class TimerClock {
  private nextTick: ReturnType<typeof setTimeout> | undefined;

  watch(window: HTMLElement): void {
    const clock = window.querySelector<HTMLElement>("[data-ends-at]");
    if (clock) this.tick(clock);
  }

  private tick(clock: HTMLElement): void {
    const [endsAt, now] = [Number(clock.dataset.endsAt), game.time.serverTime];
    clock.textContent = timeLeft(t, endsAt, now);
    clock.classList.toggle("bz-warning", now >= endsAt);
    clearTimeout(this.nextTick);
    if (now < endsAt) this.nextTick = setTimeout(() => clock.isConnected && this.tick(clock), TICK);
  }
}

const MAX_SLOTS = 200;

/** The place for the form on a GM's chat card, with the keys of the card's log entries. Players never get one. */
type Slot = { readonly element: HTMLElement; readonly keys: readonly string[]; html: string };

const keyOf = ({ id }: Combat, entry: number): string => `${id} ${entry}`;

/** The hits on players' characters, each with a tick, and their Apply button: in the GM's panel, and on their chat card. */
class WaitingHits {
  private readonly unticked = new Set<string>();
  /** The form's HTML for each fight that has waiting hits, by the key of the latest. */
  private forms = new Map<string, string>();
  private readonly slots: Slot[] = [];

  constructor(private readonly client: Client) {
    Hooks.on("renderChatMessageHTML", (message, html) => this.addSlot(message, html));
    client.redraws.add(() => inBackground(this.updateForms()));
  }

  section(fight: Fight): Section {
    const view = perspectiveOf(fight);
    const hits = waitingHits(fight.battle).map((hit) => {
      const key = keyOf(fight.combat, hit.entry);
      return { key, text: wordHit(view, hit), working: hit.working, ticked: !this.unticked.has(key) };
    });
    return { template: "waiting-hits", data: { hits } };
  }

  tick(box: EventTarget | null): void {
    if (!isTag(box, "input")) return;
    if (box.checked) this.unticked.delete(box.value);
    else this.unticked.add(box.value);
    this.client.refresh();
  }

  async apply(fight: Fight | undefined): Promise<void> {
    if (!fight) return;
    const entries = waitingHits(fight.battle).map(({ entry }) => entry);
    const skip = entries.filter((entry) => this.unticked.has(keyOf(fight.combat, entry)));
    const apply = entries.filter((entry) => !skip.includes(entry));
    if (entries.length > 0) await this.client.send(fight, { type: "applyHits", apply, skip });
  }

  /** Once the fight is over there is nothing to apply them with, so the GM is given them to apply by hand. */
  async handOver(fight: Fight): Promise<void> {
    const hits = waitingHits(fight.battle).map((hit) =>
      t("deed.working", { sentence: wordHit(perspectiveOf(fight), hit), working: hit.working }),
    );
    if (hits.length > 0) await whisperLine(t("orders.hitsLeft", { hits: hits.join("; ") }), game.user.id);
  }

  private addSlot(message: ChatMessage, html: HTMLElement): void {
    const card = game.user.isGM && html.querySelector(".battle-zones-card");
    const combat = game.combats.get(String(recordsOf(message).turn).split(" ")[0] ?? "");
    if (!card || !combat) return;
    const element = card.appendChild(card.ownerDocument.createElement("div"));
    element.onchange = ({ target }) => this.tick(target);
    element.onclick = ({ target }) => {
      if (isTag(target, "button")) inBackground(this.apply(this.client.combats.fightOf(combat)));
    };
    const slot = { element, keys: stepsOf(message).map((entry) => keyOf(combat, entry)), html: "" };
    this.slots.push(slot);
    this.slots.splice(0, this.slots.length - MAX_SLOTS);
    this.fill(slot);
  }

  /** Renders one form for each fight, and leaves the cards alone unless a form has changed. */
  private async updateForms(): Promise<void> {
    const forms = new Map<string, string>();
    for (const { store } of game.user.isGM ? this.client.combats.allRunners() : []) {
      const fight = store.fight();
      const latest = fight && waitingHits(fight.battle).pop();
      if (latest) forms.set(keyOf(fight.combat, latest.entry), await renderSection(this.section(fight)));
    }
    if (JSON.stringify([...forms]) === JSON.stringify([...this.forms])) return;
    this.forms = forms;
    for (const slot of this.slots) this.fill(slot);
  }

  private fill(slot: Slot): void {
    const html = slot.keys.map((key) => this.forms.get(key)).find(Boolean) ?? "";
    if (slot.html !== html) slot.element.innerHTML = slot.html = html;
  }
}

export function ordersPlugin(client: Client): RuleSetPlugin {
  const clock = new TimerClock();
  const hits = new WaitingHits(client);
  return {
    gmTools: ({ fight }) => screenSection(client, waitingScreen(), fight.scene),
    promptSection: ({ fight }, { topic }) => (topic === "hits" ? hits.section(fight) : undefined),
    onFightOver: (fight) => hits.handOver(fight),
    onRender: (element) => clock.watch(element),
    handlers: { tickHit: (box) => hits.tick(box), applyHits: () => hits.apply(client.combats.fightInView()) },
  };
}
