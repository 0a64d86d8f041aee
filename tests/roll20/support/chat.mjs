// What Roll20's chat does to a message: it is read for commands, rolls and references first, and as HTML afterwards.

const TAGS = ["div", "span", "a"];
const NAMED = { amp: "&", lt: "<", gt: ">", quot: '"' };

export const decode = (text) =>
  text.replace(/&(?:#(\d+)|(amp|lt|gt|quot));/g, (_, code, name) =>
    code ? String.fromCodePoint(Number(code)) : NAMED[name],
  );

const SYNTAX = [
  [/\[\[/, "rolled dice"],
  [/[@%]\{/, "expanded an attribute or ability"],
  [/&\{/, "used a roll template"],
  [/(^|\s)#\S/, "expanded a macro"],
  [/\[[^\]]*\]\([^)]*\)/, "made a Markdown link"],
  [/\*|``/, "used Markdown"],
];

function faultsIn(body) {
  const faults = SYNTAX.filter(([pattern]) => pattern.test(body.replace(/(solid|px) #\w{6}/g, ""))).map(
    ([, fault]) => fault,
  );
  const open = [];
  for (const [, closes, tag, attributes] of body.matchAll(/<(\/?)(\w*)([^>]*)>?/g)) {
    if (!TAGS.includes(tag) || !/^( (href|title|style)="[^"]*")*$/.test(attributes))
      faults.push(`had the markup <${tag}${attributes}>`);
    if (/flex|grid/.test(/style="([^"]*)"/.exec(attributes)?.[1] ?? "")) faults.push("had a style that chat drops");
    if (!closes) open.push(tag);
    else if (open.pop() !== tag) faults.push("had unbalanced markup");
  }
  if (open.length > 0) faults.push("had unbalanced markup");
  if (/BATTLEZONES|undefined|\[object/.test(textOf(body))) faults.push("had a gap in its wording");
  return faults;
}

const textOf = (html) =>
  decode(html.replace(/<\/(div|a)>/g, " ").replace(/<[^>]*>/g, ""))
    .replace(/\s+/g, " ")
    .trim();

function buttonsIn(body) {
  return [...body.matchAll(/<a href="([^"]*)"(?: title="([^"]*)")?[^>]*>(.*?)<\/a>/g)].map(
    ([, href, hint = "", label]) => ({
      label: textOf(label),
      hint: decode(hint),
      command: decode(href),
    }),
  );
}

/** A command of ours, which a call of one ability may follow. A colon would break the link. */
const LINK = /^(!bz[^:\r\n]*|!(?=\r))(\r(\/w gm )?%\{[\w-]+\|[^:{}|[\]@?#\r\n]+\})?$/;

const TERM = String.raw`\d+(?:d\d+(?:[kd][hl]\d+)?)?`;
const SUM = String.raw`${TERM}(?:[-+*/]${TERM})*`;
const ROLL = new RegExp(String.raw`^(?:/roll |/w gm \[\[)(?=.*d\d)(${SUM}|\(${SUM}\)[*/]\d+)(?:\]\])?$`);

/** Each line is a message of its own. `whisper` is the name that it is addressed to, if any. */
export function interpret(input) {
  return input.split(/\r\n|[\n\r\u2028\u2029]/).map((line, index) => {
    const [, quoted, bare, rest] = /^\/w (?:"([^"]*)"|(\S+)) (.*)$/.exec(line) ?? [];
    const body = rest ?? line;
    const [, dice] = ROLL.exec(input) ?? [];
    if (dice) return { whisper: bare, html: "", text: `rolling ${dice}`, buttons: [], faults: [] };
    const buttons = buttonsIn(body);
    const faults = [
      ...(index > 0 ? ["began a second message"] : []),
      ...(rest === undefined && /^[/!]/.test(line) ? ["ran a command"] : []),
      ...faultsIn(`${quoted ?? ""} ${body}`),
      ...buttons.filter(({ command }) => !LINK.test(command)).map(({ command }) => `had the link ${command}`),
    ];
    return { whisper: quoted ?? bare, html: body, text: textOf(body), buttons, faults };
  });
}

/**
 * What a browser sends when a button is clicked. `answers` are by prompt: text, the label of a drop-down's entry, or a
 * token for a target. An unanswered query takes its default.
 */
export function resolve(command, answers) {
  const unasked = new Set(Object.keys(answers));
  const answerTo = (prompt) => (unasked.delete(prompt), answers[prompt]);
  const content = command
    .replace(/@\{target\|([^|}]*)\|token_id\}/g, (_, prompt) => answerTo(prompt).id)
    .replace(/\?\{([^}]*)\}/g, (_, query) => {
      const [prompt, ...options] = query.split("|");
      const answer = answerTo(prompt);
      if (options.length < 2) return answer ?? options[0] ?? "";
      const chosen = options
        .map((option) => option.split(","))
        .find(([label]) => answer === undefined || label === answer);
      if (!chosen) throw new Error(`"${prompt}" does not offer "${answer}": ${options.join(" | ")}`);
      return chosen[1] ?? chosen[0];
    });
  if (unasked.size > 0) throw new Error(`The button did not ask: ${[...unasked].join(", ")}`);
  return content;
}
