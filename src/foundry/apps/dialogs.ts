import { t } from "../core/module";

export async function askToConfirm(question: string): Promise<boolean> {
  const content = `<p>${foundry.utils.escapeHTML(question)}</p>`;
  return (await foundry.applications.api.DialogV2.confirm({ window: { title: t("title") }, content })) === true;
}
