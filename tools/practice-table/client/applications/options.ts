import { deepClone, isData, type Data } from "../../shared/data";
import type { FormDataExtended } from "./form-data";

export interface Position {
  top?: number;
  left?: number;
  width?: number | "auto";
  height?: number | "auto";
}

type ActionHandler = (event: MouseEvent, target: HTMLElement) => unknown;

export interface Configuration extends Data {
  id: string;
  uniqueId: string;
  tag: string;
  classes: string[];
  window: Record<"title" | "icon", string> &
    Record<"frame" | "positioned" | "resizable" | "minimizable", boolean> & { contentClasses: string[] };
  position: Position;
  actions: Record<string, ActionHandler | { handler: ActionHandler }>;
  form: {
    handler?(event: Event, form: HTMLFormElement, data: FormDataExtended): unknown;
    submitOnChange: boolean;
    closeOnSubmit: boolean;
  };
}

export interface RenderOptions extends Data {
  force?: boolean;
  isFirstRender?: boolean;
  parts?: string[];
  position?: Position;
  window?: { title?: string };
}

export const BASE_OPTIONS: Configuration = {
  id: "app-{id}",
  uniqueId: "",
  tag: "div",
  classes: [],
  window: {
    title: "",
    icon: "",
    frame: true,
    positioned: true,
    resizable: false,
    minimizable: true,
    contentClasses: [],
  },
  position: { width: "auto", height: "auto" },
  actions: {},
  form: { submitOnChange: false, closeOnSubmit: false },
};

/** Objects merge and arrays are joined. */
export function mergeOptions(target: Data, more: Data): void {
  for (const [key, value] of Object.entries(more)) {
    const old = target[key];
    if (Array.isArray(old) && Array.isArray(value)) target[key] = [...old, ...value];
    else if (isData(old) && isData(value)) mergeOptions(old, value);
    else target[key] = deepClone(value);
  }
}

/** A class and its ancestors, the class first. */
export function lineage(Class: unknown): (object & { name: string })[] {
  return typeof Class === "function" && Class !== Function.prototype
    ? [Class, ...lineage(Object.getPrototypeOf(Class))]
    : [];
}
