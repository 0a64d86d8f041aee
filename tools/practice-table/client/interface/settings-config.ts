import { markup, type Markup } from "../../shared/html";
import type { FormDataExtended } from "../applications/form-data";
import { Panel } from "../applications/panel";
import { currentUser } from "../documents/registry";
import { i18n } from "../i18n";
import { settings } from "../settings";
import { FORM_WINDOW, SAVE_FOOTER, formGroup } from "./fields";

async function save(_event: Event, _form: HTMLFormElement, { object }: FormDataExtended): Promise<void> {
  for (const [id, { namespace, key }] of settings.settings) {
    if (id in object && object[id] !== settings.get(namespace, key)) await settings.set(namespace, key, object[id]);
  }
}

export class SettingsConfig extends Panel {
  static override DEFAULT_OPTIONS = {
    ...FORM_WINDOW,
    id: "settings-config",
    window: { ...FORM_WINDOW.window, title: "Game Settings", icon: "fa-solid fa-gears" },
    form: { handler: save, closeOnSubmit: true },
  };

  override _markup(): Markup {
    const { isGM } = currentUser();
    const menus = [...settings.menus]
      .filter(([, { restricted }]) => isGM || !restricted)
      .map(
        ([
          id,
          { name, label, hint, icon },
        ]) => markup`<div class="form-group"><span class="label">${i18n.localize(name)}</span>
          <div class="form-fields"><button type="button" data-action="openSubmenu" data-key="${id}">
            <i class="${icon}" aria-hidden="true"></i>${i18n.localize(label)}</button></div>
          ${hint && markup`<p class="hint">${i18n.localize(hint)}</p>`}</div>`,
      );
    const fields = [...settings.settings]
      .filter(([, { config, scope }]) => config && (isGM || scope !== "world"))
      .map(([name, { namespace, key, name: label = key, hint, choices }]) =>
        formGroup(this.id, { name, label, hint, choices, value: settings.get(namespace, key) }),
      );
    const rows = [...menus, ...fields];
    return markup`<div class="tab scrollable">${rows.length ? rows : markup`<p>There is nothing to set.</p>`}</div>${SAVE_FOOTER}`;
  }

  override _onClickAction(_event: MouseEvent, { dataset }: HTMLElement): void {
    const menu = settings.menus.get(dataset.key ?? "");
    if (menu) void new menu.type().render({ force: true });
  }
}
