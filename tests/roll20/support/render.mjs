const CHAT_WIDTH = 300;

// Roll20's sidebar indents a message for its avatar, and makes a command link a pink button unless it is restyled.
const STYLE = `
  body { margin: 0; display: flex; gap: 12px; align-items: flex-start; background: #fff; font: 13px/18px Helvetica, Arial, sans-serif; }
  .chat { flex: none; width: ${CHAT_WIDTH}px; background: #f1f1f1; color: #404040; }
  .chat.dark { background: #1f1f1f; color: #e6e6e6; }
  .message { padding: 4px 5px 4px 45px; }
  a[href^="!"] { background-color: #ce0f69; padding: 5px; color: white; display: inline-block; border: 1px solid white; }`;

/** A page with a column of chat for each `{ messages, dark }`. */
export function chatPage(columns) {
  const column = ({ messages, dark }) =>
    `<div class="chat ${dark ? "dark" : ""}">${messages.map(({ html }) => `<div class="message">${html}</div>`).join("")}</div>`;
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Chat</title><style>${STYLE}</style>${columns.map(column).join("")}`;
}
