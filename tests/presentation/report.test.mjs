import { expect, test } from "vitest";
import { plainMarkdown } from "../../src/presentation/report/report";

test.each([
  ["**Ram**", "\\*\\*Ram\\*\\*"],
  ["[a](b)", "\\[a\\](b)"],
  ["<b>", "\\<b\\>"],
  ["# Boss\nnext", "\\# Boss next"],
  ["1. Squad", "1\\. Squad"],
  [":skull:", "\\:skull\\:"],
  ["||spoiler||", "\\|\\|spoiler\\|\\|"],
  ["@everyone", "@\u200beveryone"],
  ["Ram falls. Allies: 2", "Ram falls. Allies: 2"],
])("in Markdown, %j stays text", (text, written) => expect(plainMarkdown(text)).toBe(written));
