import { t } from "../core/module";
import type { Client } from "../ui/client";
import { openSetup } from "./scene-setup";

/** Partial renders repeat the hook, and the form's markup differs between versions, so this asks little of it. */
export function addToSceneConfig(client: Client, scene: Scene, element: HTMLElement): void {
  element.querySelector(".battle-zones-config")?.remove();
  const create = <Tag extends "div" | "label" | "button">(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]>,
  ): HTMLElement => Object.assign(element.ownerDocument.createElement(tag), properties);
  const group = create("div", { className: "form-group battle-zones-config" });
  const fields = create("div", { className: "form-fields" });
  fields.append(
    create("button", { type: "button", textContent: t("setup.open"), onclick: () => openSetup(client, scene) }),
  );
  group.append(create("label", { textContent: t("title") }), fields);
  (element.querySelector('.tab[data-tab="basics"]') ?? element.querySelector(".window-content"))?.prepend(group);
}
