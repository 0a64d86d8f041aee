import { ruleOn } from "../../authority/permission";
import { isSeating } from "../../engine/battle";
import { flagSchema } from "../../engine/schemas";
import { idsIn } from "../../engine/vocabulary";
import { friendsInBlast } from "../../presentation/action-menu";
import { changedLayout } from "../../presentation/ground/layout";
import { OddsCount } from "../../presentation/ground/odds";
import { isGround, type AnyCommand } from "../../rules";
import { open, type FightOnTable } from "../../screens/actions";
import { defineGroundScreen } from "../../screens/ground/declarations";
import {
  groundPanelScreen,
  groundSheetScreen,
  groundToolsScreen,
  specialForm,
  termsScreen,
} from "../../screens/ground/tools";
import { button, opener, words, type Part, type Parts } from "../../screens/parts";
import { defineScreen, onDemand } from "../../screens/screen";
import { openScreen, screenSection, windowFor } from "../apps/screen-window";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { askToConfirm, inBackground, pause, t } from "../core/module";
import { saveLayout, setupOf } from "../scene/setup";
import type { Client } from "../ui/client";
import { asGround, followOwners, handOverTokens, recruit, remember, watchPlayers } from "./tokens";

/** In milliseconds: less than a frame of counting, and then a rest for whatever else the tab has to do. */
const SLICE = 12;
const SLICES_BETWEEN_REDRAWS = 15;

/** Changes with whatever the odds depend on. Before deployment, that includes where the tokens stand. */
const stampOf = ({ id, ledger, tokens }: FightOnTable): string =>
  JSON.stringify([id, ledger.head.logged, isSeating(ledger.battle) ? [...tokens()] : []]);

/** Gives the button that opens the screen and starts a count, which goes on only while the screen is open. */
function defineOddsScreen(client: Client): (fight: FightOnTable) => Part {
  let count: OddsCount | undefined;
  let counted = "";

  const oddsScreen = defineGroundScreen(
    { name: "odds", draft: {}, window: { icon: "scale-balanced", width: 380 } },
    ({ fight, view }) => {
      const data = { bars: count?.bars(view), runs: count?.runs ?? 0, total: count?.total ?? 0 };
      const parts: Parts = [
        counted !== stampOf(fight) && words(t("odds.stale"), "warning"),
        { kind: "template", partial: "bz-odds", data },
        words(t("odds.assumes"), "note"),
      ];
      const foot = count?.isRunning
        ? button({ key: "stop", label: t("odds.cancel"), onPress: () => () => void count?.stop() })
        : button({ key: "count", label: t("odds.again"), onPress: () => () => void countAnew(fight) });
      return { parts, foot };
    },
  );

  function countAnew(fight: FightOnTable): void {
    const { battle, head } = fight.ledger;
    count?.stop();
    count = isGround(battle) ? new OddsCount(battle, fight.boardFrame, fight.tokens(), head.logged) : undefined;
    counted = stampOf(fight);
    if (count) inBackground(keepCounting(count));
  }

  async function keepCounting(own: OddsCount): Promise<void> {
    const window = windowFor(client, oddsScreen(), undefined);
    for (let slice = 0; own.isRunning && window.isOpen; slice++) {
      await pause(0);
      const hadNone = own.runs === 0;
      own.countFor(SLICE);
      const isDue = hadNone && slice > 0 ? own.runs > 0 : slice % SLICES_BETWEEN_REDRAWS === 0;
      if (window.isOpen && (isDue || !own.isRunning)) window.refresh();
    }
  }

  return (fight) =>
    button({ key: "odds", label: t("odds.open"), onPress: () => [open(oddsScreen()), () => void countAnew(fight)] });
}

/** Roster and Odds, which only Foundry offers in this way. */
function defineTools(client: Client): void {
  const oddsButton = defineOddsScreen(client);
  defineScreen(
    { name: "host.groundTools", scope: "scene", draft: { isSetup: flagSchema } },
    ({ fight }, { isSetup }) => ({
      parts: isSetup
        ? opener(onDemand("roster"), { label: t("screen.roster"), icon: "file-import" })
        : [opener(onDemand("roster"), { label: t("ground.form.roster") }), fight && oddsButton(fight)],
    }),
  );
}

/**
 * A special action's button opens a form, which then sends the full command. A blast that would hit friends asks first.
 * The tokens of units that are about to get another player are marked, so that they follow.
 */
async function confirm(client: Client, fight: Fight, command: AnyCommand): Promise<boolean> {
  const view = perspectiveOf(fight);
  const { enforcement } = fight.setup;
  if (command.type === "assign" && command.player !== undefined) await watchPlayers(fight, idsIn(command.units));
  if (command.type === "requestSpecial" && command.text === undefined) {
    if (!ruleOn(fight.battle, command, view.viewer, enforcement).ok) return true;
    openScreen(client, specialForm(game.user.isGM ? "ruling" : "request", { unit: command.unit ?? "" }));
    return false;
  }
  const friends = command.unit === undefined ? undefined : friendsInBlast(view, command, enforcement);
  return friends === undefined || askToConfirm(t("ground.friendlyFire", { units: friends }));
}

/** All that one fight changes of the scene's layout is one edit. */
async function rememberEvent({ combats, warnings }: Client, anyFight: Fight): Promise<void> {
  const fight = asGround(anyFight);
  // Of two events on one scene only the first is remembered, or each would undo the other's writes for ever.
  if (!fight || combats.runnersOn(fight.scene)[0]?.store.fight()?.combat !== fight.combat) return;
  await handOverTokens(warnings, fight);
  await remember(warnings, fight);
  const layout = changedLayout(fight.battle, setupOf(fight.scene).layouts.ground);
  if (layout) await saveLayout(fight.scene, "ground", layout, { kind: "event", fight: fight.combat.id ?? "" });
}

/** Foundry's ownership window replaces the whole field, which version 13 spells `==ownership`. */
const changesOwners = (changes: object): boolean =>
  game.user.isGM && Object.keys(changes).some((key) => /^((==)?ownership|actorId|actorLink)$/.test(key));

export function groundPlugin(client: Client): RuleSetPlugin {
  defineTools(client);
  Hooks.on("updateActor", (actor, changes, _options, userId) => {
    if (userId === game.user.id && changesOwners(changes))
      inBackground(followOwners(client, ({ actorId }) => actorId === actor.id));
  });
  Hooks.on("updateToken", (token, changes, _options, userId) => {
    if (userId === game.user.id && changesOwners(changes)) inBackground(followOwners(client, (each) => each === token));
  });

  return {
    rules: ["ground"],
    readyScene: () => ({ width: 2000, height: 1400 }),
    recruit: (context, token, battle) => recruit(client.warnings, context, token, battle),
    pushToHost: (fight) => rememberEvent(client, fight),
    confirm: (fight, command) => confirm(client, fight, command),
    panelFooter: ({ fight }) => screenSection(client, groundPanelScreen(), fight.scene),
    gmTools: ({ fight }) =>
      isSeating(fight.battle) ? undefined : screenSection(client, groundToolsScreen(), fight.scene),
    promptSection: ({ fight }, { ruling }) => ruling && screenSection(client, termsScreen(ruling), fight.scene),
    sheetSection: ({ fight, unit }) =>
      screenSection(client, groundSheetScreen({ unit: unit?.id, isFolded: true }), fight.scene),
  };
}
