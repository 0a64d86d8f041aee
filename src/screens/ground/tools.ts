import * as v from "valibot";
import { findUnit, isPresent, isSeating } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { flagSchema, idSchema } from "../../engine/schemas";
import { deployCommand } from "../../presentation/ground/tokens";
import { declarationText, openingNotice, readSquares, type GroundView } from "../../presentation/ground/words";
import { ONLOOKER, visibleUnits } from "../../presentation/perspective";
import type { Command } from "../../rules";
import type { GroundUnit } from "../../rules/ground/state";
import { announce, send, type Action, type Opened } from "../actions";
import { button, opener, row, section, textField, words, type Parts } from "../parts";
import { defineScreen, onDemand, slot, type SceneTable } from "../screen";
import { assigning, declaring, defineGroundScreen, type GroundTable } from "./declarations";
import type { Terms } from "./special";

// The Ground Grid's parts of the setup, the panel, Roll20's menu and a unit's sheet.

export function groundSetup(table: SceneTable): Parts {
  const { t, scene } = table;
  if (scene.setup.rules !== "ground" || scene.boardFrame.layout === null) return undefined;
  const event = opener(onDemand("event"), { label: t("screen.event"), short: t("roll20.ground.event"), icon: "flag" });
  return row(event, slot(table, "host.groundTools", { isSetup: true }));
}

/** A player's own declarations, or for the GM those that await approval. */
function declarationList(view: GroundView): Parts {
  const { t, viewer } = view;
  const units = visibleUnits(view).filter(({ id, approved }) => (viewer.isGM ? !approved : viewer.owns(id)));
  if (!isSeating(view.battle) || units.length === 0) return undefined;
  const rows = units.map((unit) => {
    const state = !viewer.isGM && t(unit.approved ? "ground.form.approved" : "ground.unapproved");
    const facts = [declarationText(view, unit), unit.consent && t("ground.form.consents"), state];
    return section(
      { layout: "row", look: "card" },
      opener(declaring(view, unit), {
        key: `declare ${unit.id}`,
        label: t(viewer.isGM ? "ground.form.edit" : "ground.form.declareUnit", { name: unit.name }),
        look: unit.approved || viewer.isGM ? undefined : "primary",
      }),
      words(facts.filter(Boolean).join(" \u00b7 "), "note"),
    );
  });
  return [words(t("ground.form.declarations", { count: units.length }), "note"), rows];
}

function gmTools(table: GroundTable): Parts {
  const { t, scene, view } = table;
  const selected = assigning(visibleUnits(view).filter(({ id }) => scene.selected.includes(id)));
  return [
    row(
      opener(selected, { key: "units", label: t("ground.form.units"), short: t("roll20.ground.declareSelected") }),
      opener(onDemand("event"), { label: t("ground.form.event"), short: t("roll20.ground.event") }),
      slot(table, "host.groundTools"),
    ),
    isSeating(view.battle) &&
      button({
        key: "notice",
        label: t("opening.post"),
        icon: "scroll",
        onPress: () => announce(openingNotice({ ...view, viewer: ONLOOKER })),
      }),
  ];
}

/** It looks where the tokens stand when it is pressed. */
function deployButton({ fight, view }: GroundTable, label: string): Parts {
  const onPress = (): Action => {
    const command = deployCommand(view.battle, fight.boardFrame, fight.tokens());
    return command.places.length > 0 ? send(command) : refuse({ code: "nobodyToDeploy" });
  };
  return button({ key: "deploy", label, icon: "location-crosshairs", onPress });
}

/** For a panel, which is redrawn as things change. */
export const groundPanelScreen = defineGroundScreen({ name: "groundPanel", isForPlayers: true, draft: {} }, (table) => {
  const { t, viewer, fight, view } = table;
  if (!viewer.isGM) return { parts: declarationList(view) };
  if (!isSeating(view.battle)) return undefined;
  const count = deployCommand(view.battle, fight.boardFrame, fight.tokens()).places.length;
  const deploy = count > 0 && deployButton(table, t("seating.deploy", { count }));
  return { parts: [deploy, declarationList(view), gmTools(table)] };
});

// Chat posts a prompt again whenever it changes, so there the tools, which do not, are apart from the declarations.

export const declarationsScreen = defineGroundScreen(
  { name: "declarations", isForPlayers: true, draft: {} },
  ({ view }) => ({ parts: declarationList(view) }),
);

export const groundToolsScreen = defineGroundScreen({ name: "groundTools", draft: {} }, (table) => {
  const deploy = isSeating(table.view.battle) && deployButton(table, table.t("roll20.ground.deployAll"));
  return { parts: [gmTools(table), deploy] };
});

/** The GM's words on a unit, and its square. Each field saves itself. */
function noteFields({ t }: GroundView, unit: GroundUnit): Parts {
  const { id, consequence } = unit;
  const place = (text: string): Action => {
    const read = readSquares(text);
    return read.ok ? read.squares.slice(0, 1).map((at) => send({ type: "place", unit: id, at, override: true })) : read;
  };
  const wordsField = (key: "note" | "lasting", commandFor: (text: string) => Command): Parts => {
    const [label, hint] = [t(`ground.figure.${key}`), t(`ground.form.${key}Hint`)];
    return textField({ key, label, hint, value: unit[key], onChange: (to) => send(commandFor(to.trim())) });
  };
  return [
    wordsField("note", (note) => ({ type: "setNote", units: [id], note })),
    wordsField("lasting", (lasting) => ({ type: "setConsequence", units: [id], consequence, lasting })),
    textField({
      key: "square",
      label: t("ground.form.place"),
      hint: t("ground.form.placeHint"),
      value: "",
      placeholder: "C4",
      onChange: (to) => to.trim() !== "" && place(to),
    }),
  ];
}

export const groundSheetScreen = defineGroundScreen(
  { name: "groundSheet", isForPlayers: true, draft: { unit: idSchema, isFolded: flagSchema } },
  ({ t, viewer, view }, { unit: id, isFolded }) => {
    const unit = findUnit(view.battle, id);
    if (!unit || !viewer.owns(id)) return undefined;
    // The GM gets the consent toggle only for a player who has no user here, as from a roster.
    const mayConsent = !!unit.player && (!viewer.isGM || view.isNpc(id));
    const buttons = row(
      opener(declaring(view, unit), { key: "declare", label: t("screen.declare"), icon: "pen" }),
      mayConsent &&
        button({
          key: `consent ${!unit.consent}`,
          label: t(viewer.isGM ? "ground.consentFor" : "ground.consent"),
          icon: "handshake",
          pressed: unit.consent,
          onPress: () => send({ type: "setConsent", unit: id, consent: !unit.consent }),
        }),
    );
    const fold = isFolded ? ({ title: t("ground.form.notes"), fold: "closed" } as const) : {};
    return {
      parts: [
        isPresent(unit) && buttons,
        viewer.isGM && section({ layout: "column", ...fold }, noteFields(view, unit)),
      ],
    };
  },
);

/** A player's request for a special action, or the GM's ruling on it. */
export const specialForm = (name: "request" | "ruling", draft: Partial<Terms>): Opened => ({
  ...onDemand(name),
  draft,
});

/** Goes in the GM's prompt for a request. */
export const termsScreen = defineScreen(
  { name: "terms", scope: "fight", draft: { unit: idSchema, name: v.string() } },
  ({ t }, { unit, name }) => ({
    parts: opener(specialForm("ruling", { unit, isAsked: true }), {
      key: `terms ${unit}`,
      label: t("ground.form.ruleOn", { unit: name }),
      icon: "wand-sparkles",
      look: "primary",
    }),
  }),
);
