import { gridless } from "./gridless";
import { ground } from "./ground";
import { lines } from "./lines";
import type { RuleSetPlugin } from "./plugin";

export const PLUGINS: Readonly<Record<string, RuleSetPlugin>> = { lines, gridless, ground };

export const pluginOf = ({ rules }: { readonly rules: string }): RuleSetPlugin => PLUGINS[rules] ?? {};
