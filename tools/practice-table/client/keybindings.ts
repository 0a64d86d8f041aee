import { currentUser } from "./documents/registry";
import { closest } from "./dom";
import { strict } from "./strict";

interface Binding {
  key: string;
  modifiers?: string[];
}

interface Action {
  editable?: Binding[];
  uneditable?: Binding[];
  restricted?: boolean;
  repeat?: boolean;
  onDown?(context: object): unknown;
  onUp?(context: object): unknown;
}

const actions = new Map<string, Action>();
let closed = false;

export const keybindings = strict("game.keybindings", {
  actions,
  register(namespace: string, name: string, action: Action): void {
    if (closed) throw new Error("You cannot register a Keybinding after the init hook.");
    actions.set(`${namespace}.${name}`, action);
  },
  get(namespace: string, name: string): Binding[] {
    const action = actions.get(`${namespace}.${name}`);
    if (!action) throw new Error(`"${namespace}.${name}" is not a registered keybinding.`);
    return [...(action.uneditable ?? []), ...(action.editable ?? [])];
  },
});

export const KeyboardManager = strict("KeyboardManager", {
  MODIFIER_KEYS: { CONTROL: "Control", SHIFT: "Shift", ALT: "Alt" },
});

export function closeKeybindings(): void {
  closed = true;
}

/** Runs matching actions until one returns true. Keys typed into a field are left alone. */
export function handleKey(event: KeyboardEvent): void {
  if (closest(event.target, "input, select, textarea, [contenteditable]")) return;
  const held = { Shift: event.shiftKey, Control: event.ctrlKey || event.metaKey, Alt: event.altKey };
  const modifiers = Object.entries(held).flatMap(([name, down]) => (down ? [name] : []));
  const matches = ({ key, modifiers: wanted = [] }: Binding): boolean =>
    key === event.code && wanted.toSorted().join() === modifiers.toSorted().join();
  const [up, { repeat }] = [event.type === "keyup", event];
  const context = {
    event,
    key: event.code,
    modifiers,
    up,
    repeat,
    isShift: held.Shift,
    isControl: held.Control,
    isAlt: held.Alt,
  };
  for (const action of actions.values()) {
    if ((action.restricted && !currentUser().isGM) || (repeat && !action.repeat)) continue;
    if (![...(action.uneditable ?? []), ...(action.editable ?? [])].some(matches)) continue;
    if (up ? action.onUp?.(context) : action.onDown?.(context)) return event.preventDefault();
  }
}
