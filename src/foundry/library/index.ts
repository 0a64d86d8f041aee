import type { RuleSetPlugin } from "../combat/plugins";
import { sceneAround } from "../scene/setup";
import type { Client } from "../ui/client";
import { Library } from "./library";
import { openLibrary } from "./window";

export function libraryPlugin(client: Client): RuleSetPlugin {
  const library = new Library();
  return { handlers: { openLibrary: (button) => openLibrary(client, library, sceneAround(button)) } };
}
