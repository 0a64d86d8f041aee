import { timeLeft } from "../../presentation/timer-view";
import { t } from "../core/module";

const TICK = 500;

/** Keeps the timer in a window up to date, with no redraw. It does nothing while there is none. */
export class TimerClock {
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
