import type { Control } from "./controls";
import type { Translate } from "./perspective";

const LENGTHS = [1, 2, 3, 5, 10, 15, 30, 0];

export function timerMenu(t: Translate): Control {
  const entries = LENGTHS.map((minutes) => ({
    label: minutes > 0 ? t("timer.minutes", { minutes }) : t("timer.off"),
    command: { type: "setTimer", minutes } as const,
  }));
  return { label: t("timer.title"), entries };
}

export function timeLeft(t: Translate, endsAt: number, now: number): string {
  const seconds = Math.ceil((endsAt - now) / 1000);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return seconds > 0 ? t("timer.left", { time }) : t("timer.up");
}
