import { ruleOn } from "../../authority/permission";
import { isSeating } from "../../engine/battle";
import { flagSchema } from "../../engine/schemas";
import { idsIn } from "../../engine/vocabulary";
import { friendsInBlast } from "../../presentation/action-menu";
import { changedLayout } from "../../presentation/ground/layout";
import type { AnyCommand } from "../../rules";
import {
  groundPanelScreen,
  groundSheetScreen,
  groundToolsScreen,
  specialForm,
  termsScreen,
} from "../../screens/ground/tools";
import { opener } from "../../screens/parts";
import { defineScreen, onDemand } from "../../screens/screen";
import { openScreen, screenSection } from "../apps/screen-window";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { askToConfirm, inBackground, t } from "../core/module";
import { saveLayout, setupOf } from "../scene/setup";
import type { Client } from "../ui/client";
import { defineOddsScreen } from "./odds-screen";
import { asGround, followOwners, handOverTokens, recruit, remember, watchPlayers } from "./tokens";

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
