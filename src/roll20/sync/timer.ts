import { MINUTE, timerEndIn } from "../../authority/timer";
import { COLORS } from "../../presentation/shapes";
import { timeLeft } from "../../presentation/timer-view";
import { announce } from "../chat/whisper";
import { banner, strong } from "../chat/widgets";
import { currentFight, type Fight } from "../fight";
import { guarded } from "../guarded";
import type { Session } from "../session";
import { t } from "../text";

/** Chat cannot count down, so the last minute and the end are announced. */
export function watchTimer(session: Session, { ledger }: Fight): void {
  const endsAt = timerEndIn(ledger);
  if (endsAt === undefined || endsAt === session.watchedTimer) return;
  session.watchedTimer = endsAt;
  for (const time of [endsAt - MINUTE, endsAt].filter((each) => each > Date.now())) {
    const tell = (): void => {
      const fight = currentFight();
      if (fight && timerEndIn(fight.ledger) === endsAt)
        announce(banner(COLORS.acting, strong(timeLeft(t, endsAt, time))));
    };
    setTimeout(guarded(tell), time - Date.now());
  }
}
