import { markup } from "../../shared/html";
import { closest, iconButton, parseHTML } from "../dom";
import { session } from "../session";
import type { Configuration, Position } from "./options";

let topLayer = 100;

export function raise(element: HTMLElement): void {
  element.style.zIndex = String(++topLayer);
}

export function buildFrame(id: string, { tag, classes, window: frame }: Configuration): HTMLElement {
  const element = Object.assign(document.createElement(tag), { id, className: classes.join(" ") });
  if (!frame.frame) return element;
  element.classList.add("application");
  element.setAttribute("aria-labelledby", `${id}-title`);
  if (!element.matches("form, dialog, section, aside")) element.setAttribute("role", "region");
  const chrome = markup`<div class="window-header">
      <i class="window-icon ${frame.icon}" aria-hidden="true"></i>
      <h1 class="window-title" id="${id}-title"></h1>
      ${session().generation >= 14 && tag !== "dialog" && iconButton("detach", "up-right-from-square", "Detach")}
      ${iconButton("close", "xmark", "Close Window")}
    </div>
    <section class="window-content ${frame.contentClasses.join(" ")}"></section>
    ${frame.resizable && markup`<div class="window-resize-handle"></div>`}`;
  element.append(parseHTML(chrome.text));
  return element;
}

/** Moves an application into a frame where it stood, which stands for a window of the browser's. */
export function openOwnWindow(element: HTMLElement): HTMLIFrameElement {
  const { left, top, width, height } = element.getBoundingClientRect();
  const frame = Object.assign(document.createElement("iframe"), { className: "own-window", title: "Detached window" });
  frame.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px;z-index:${++topLayer}`;
  document.body.append(frame);
  const { head, body } = frame.contentDocument ?? document;
  head.append(...[...document.querySelectorAll("style")].map((style) => style.cloneNode(true)));
  body.className = `${document.body.className} detached`;
  body.append(element);
  return frame;
}

/** Sizes a window and keeps it on screen. One with no place yet is centred. */
export function place(element: HTMLElement, position: Position): void {
  // Every render places its window, and jsdom is slow to set a style.
  const set = (name: keyof Position, length: unknown): void => {
    const value = typeof length === "number" ? `${length}px` : "";
    if (element.style[name] !== value) element.style[name] = value;
  };
  for (const side of ["width", "height"] as const) set(side, position[side]);
  const within = (wanted: number | undefined, room: number): number => Math.max(0, Math.min(wanted ?? room / 2, room));
  position.left = within(position.left, window.innerWidth - element.offsetWidth);
  set("left", position.left);
  position.top = within(position.top, window.innerHeight - element.offsetHeight);
  set("top", position.top);
}

/** As in Foundry, a window whose height is "auto" can be resized only sideways. */
export function makeDraggable(element: HTMLElement, position: Position, setPosition: (to: Position) => void): void {
  element.addEventListener("pointerdown", (down) => {
    raise(element);
    const handle = closest(down.target, ".window-header, .window-resize-handle");
    if (!handle || closest(down.target, "button")) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = ({ clientX, clientY }) => {
      const [x, y] = [clientX - down.clientX, clientY - down.clientY];
      const size = { width: width + x, ...(typeof position.height === "number" && { height: height + y }) };
      setPosition(handle.matches(".window-header") ? { left: left + x, top: top + y } : size);
    };
    handle.onlostpointercapture = () => (handle.onpointermove = null);
  });
}
