import { layOutReport, reportMarkdown } from "../../presentation/report/report";
import { tell, type Effect } from "../../screens/actions";
import { button, row, words } from "../../screens/parts";
import { defineScreen, type SceneTable, type View } from "../../screens/screen";
import type { Client } from "../ui/client";
import { copyText } from "./screen-window";

/** The report that a scene's last fight left, until the GM dismisses it. It is drawn as its journal entry is. */
function reportView({ postCombat }: Client, { t, scene: { id } }: SceneTable): View | undefined {
  const scene = game.scenes.get(id);
  const ending = scene && postCombat.remainsOn(scene)?.ending;
  if (!ending) return undefined;
  const { report, shared, outcome, isKept } = ending;
  const keep: Effect = async () => void (await postCombat.keepReport(scene));
  const share: Effect = async () => void (await postCombat.shareReport(scene));
  const copy = (): Effect[] => [copyText(reportMarkdown(t, shared, outcome)), tell(t("report.copied"))];
  const buttons = row(
    button({
      key: "keep",
      label: t("report.keep"),
      icon: "book",
      look: "primary",
      disabled: isKept,
      onPress: () => keep,
    }),
    button({ key: "share", label: t("report.share"), icon: "users", onPress: () => share }),
    button({ key: "copy", label: t("report.copy"), icon: "copy", onPress: copy }),
  );
  return {
    parts: { kind: "template", partial: "bz-report", data: layOutReport(t, report, outcome) },
    foot: [buttons, words(t("report.hint"), "note")],
  };
}

export function defineReportScreen(client: Client): void {
  const window = { icon: "flag-checkered", width: 620, height: 640 };
  defineScreen({ name: "report", scope: "scene", draft: {}, window }, (table) => reportView(client, table));
}
