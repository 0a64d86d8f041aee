import * as v from "valibot";
import { refuse } from "../../engine/result";
import { nameOf } from "../../presentation/perspective";
import { sideColor } from "../../presentation/sides";
import { isGridless } from "../../rules";
import { canRun } from "../../rules/gridless/chase";
import type { Party } from "../../rules/gridless/state";
import { close, send, type Action } from "../actions";
import { button, picks, words, type Part } from "../parts";
import { defineScreen } from "../screen";

const idsEntry = v.optional(v.array(v.string()));

/** Asks who chases whom. Where the host has no targets, the quarry is whoever else is selected as the chase starts. */
export const chaseScreen = defineScreen(
  {
    name: "chase",
    scope: "fight",
    draft: { pursuers: idsEntry, quarry: idsEntry },
    window: { icon: "person-running", width: 400 },
  },
  ({ t, scene, fight: { view, ledger } }, draft, { redraft }) => {
    const { battle } = ledger;
    if (!isGridless(battle) || battle.chase) return undefined;
    const options = battle.units
      .filter(canRun)
      .map(({ id, side }) => ({ value: id, label: nameOf(view, id), color: sideColor(view, side) }));
    const runners = (ids: readonly string[] = [], except: readonly string[] = []): string[] =>
      options.map(({ value }) => value).filter((id) => ids.includes(id) && !except.includes(id));
    const pursuers = runners(draft.pursuers);
    const parties = { pursuers, quarry: runners(draft.quarry ?? scene.selected, pursuers) };
    const partyPicks = (key: Party, other: Party): Part =>
      picks({
        key,
        label: t(`gridless.chase.${key}`),
        value: parties[key],
        options,
        onChange: (ids) => redraft({ [key]: ids, [other]: runners(parties[other], ids) }),
      });
    const start = (): Action =>
      pursuers.length > 0 && parties.quarry.length > 0
        ? [send({ type: "chase", ...parties }), close]
        : refuse({ code: "chaseNeedsParties" });
    return {
      parts: [
        scene.targeted && words(t("gridless.chase.presetHint"), "note"),
        partyPicks("pursuers", "quarry"),
        partyPicks("quarry", "pursuers"),
        !draft.quarry && words(t("gridless.chase.selectQuarry"), "note"),
      ],
      foot: button({ key: "start", label: t("gridless.chase.start"), look: "primary", onPress: start }),
    };
  },
);
