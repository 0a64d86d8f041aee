const listeners: (() => void)[] = [];
let isDue = false;

export function onRefresh(listener: () => void): void {
  listeners.push(listener);
}

/** Redraws the overlay and every open window, once however often it is asked in one go. */
export function refresh(): void {
  if (isDue) return;
  isDue = true;
  setTimeout(() => {
    isDue = false;
    for (const listener of listeners) listener();
  }, 0);
}
