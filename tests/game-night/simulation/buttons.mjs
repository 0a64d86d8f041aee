const MAIN = "#battle-zones-panel, #battle-zones-board";
const ORDERS = "#battle-zones-orders";
const MESSAGES_IN_VIEW = 6;

/** Each is `[weight, selector]`, within the panel or the board window. */
const CONTROLS = [
  [
    12,
    '.bz-options [data-do="useItem"], .bz-options [data-action="command"], .bz-deed button, .bz-lit, polygon[data-command]',
  ],
  [6, '.bz-urgent [data-action="command"], [data-do="applyHits"]'],
  [5, ".bz-item button"],
  [3, ".bz-actions button"],
  [2, '.bz-end-turn, .bz-card [data-action="command"], [data-action="overrule"]'],
  [1, '.bz-body [data-action="pick"], .bz-refusal button'],
  [0.4, '.bz-toolbar [data-action="command"]'],
  [0.1, '[data-do="toggleBoard"], [data-action="openLog"], [data-action="openSheet"], [data-action="plan"]'],
];

/** Somebody at a tab with windows. These are drawn only when they are looked at, which saves most of the cost. */
export class Hand {
  constructor(fight, tab) {
    Object.assign(this, { fight, tab });
  }

  #all(selector, root = this.tab.client.document) {
    const isUsable = (element) => !element.hasAttribute("disabled") && !element.closest(".bz-gm-tools");
    return [...(root?.querySelectorAll(selector) ?? [])].filter(isUsable);
  }

  /** False if the tab has been closed meanwhile. */
  async look() {
    const { fight, tab } = this;
    do await fight.table.clock.advance(1);
    while (tab.ready && tab.client.redraw());
    if (!tab.ready) return false;
    fight.lookout.readWindows(tab);
    // Every search of the page would take longer with each message.
    const messages = [...tab.client.document.querySelector(".chat-log").children];
    for (const message of messages.slice(0, -MESSAGES_IN_VIEW)) message.remove();
    return true;
  }

  #press(element, where) {
    const { fight, tab } = this;
    fight.count(`clicks ${where}`);
    const isDouble = fight.random() < 0.04 && fight.count("double clicks");
    for (const detail of isDouble ? [1, 2] : [1])
      element.dispatchEvent(new tab.client.window.MouseEvent("click", { bubbles: true, cancelable: true, detail }));
  }

  #choose() {
    const { random, pick } = this.fight;
    const main = this.tab.client.document.querySelector(MAIN);
    // A dim button is tried now and then, for its refusal and the request to the GM.
    const isWanted = (element) => !element.hasAttribute("aria-disabled") || random() < 0.1;
    // Drawn without replacement, so that only the first kind that has a button is searched for.
    const kinds = CONTROLS.map(([weight, selector]) => ({ selector, rank: random() ** (1 / weight) }));
    for (const { selector } of kinds.sort((a, b) => b.rank - a.rank)) {
      const found = this.#all(selector, main).filter(isWanted);
      // The likeliest targets come first.
      if (found.length > 0) return pick(random() < 0.7 ? found.slice(0, 4) : found);
    }
    return undefined;
  }

  /** Answers a question that the last go brought up, and closes the other windows that it opened. */
  #tidy() {
    for (const yes of this.#all('dialog [data-action="yes"]')) yes.click();
    for (const window of [...this.tab.client.window.foundry.applications.instances.values()])
      if (window.element?.matches(".battle-zones") && !window.element.matches(MAIN)) void window.close();
  }

  async #giveOrders() {
    const [open] = this.#all('.bz-toolbar [data-do="openScreen"]');
    if (!open) return;
    this.#press(open, "in the panel");
    if (!(await this.look())) return;
    if (this.fight.random() < 0.3) this.#all(`${ORDERS} [data-key="standing"]`)[0]?.click();
    const [carryOut] = (await this.look()) ? this.#all(`${ORDERS} [data-key="carryOut"]`) : [];
    if (carryOut) this.#press(carryOut, "in the panel");
  }

  /** Presses a button, and then one of the choices that it opens. */
  async play() {
    const { fight, tab } = this;
    if (!(await this.look())) return;
    this.#tidy();
    // With no canvas the board window comes first, and costs twice as much to draw as the panel.
    const [toPanel] = this.#all('#battle-zones-board [data-do="toggleBoard"]');
    if (toPanel && fight.random() < 0.3) return this.#press(toPanel, "in the panel");
    const onCard = this.#all(".battle-zones-card button").at(-1);
    if (onCard && fight.random() < (onCard.dataset.hazard ? 0.1 : 0.6)) return this.#press(onCard, "on chat cards");
    if (tab.isGm && fight.has("orders") && fight.random() < 0.08) return this.#giveOrders();
    for (let presses = 0; presses < 3; presses++) {
      const control = this.#choose();
      if (!control) return;
      const opensMore = ["openAction", "pick"].includes(control.dataset.action);
      this.#press(control, "in the panel");
      if (!opensMore || !(await this.look())) return;
    }
  }
}
