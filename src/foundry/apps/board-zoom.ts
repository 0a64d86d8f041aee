import { boundsOf } from "../../presentation/polygons";
import {
  centreOf,
  clamp,
  contains,
  cornersOf,
  distanceBetween,
  type Point,
  type Rect,
} from "../../presentation/shapes";
import { LEGIBLE_TOKEN } from "../canvas/camera";

const MAX_ZOOM = 12;
/** In screen pixels. What is lit on a square is a little smaller than the square, and a finger needs 44. */
const TOKEN_FOR_TOUCH = 52;
/** Off the squares, tokens may be this small to keep both sides in view. The list of targets has larger buttons. */
const LEAST_FOR_TOUCH = 32;

const pointOf = ({ clientX: x, clientY: y }: Touch): Point => ({ x, y });

const isTouched = (): boolean => matchMedia("(pointer: coarse)").matches;

function centreOn(view: HTMLElement, { x, y }: Point): void {
  const middle = centreOf(view.getBoundingClientRect());
  view.scrollLeft += x - middle.x;
  view.scrollTop += y - middle.y;
}

/** The board window's zoom. Panning is the browser's own scrolling. */
export class BoardZoom {
  private zoom = 1;
  private followed = "";
  private sized = "";
  /** Whether squares are chosen by finger, so that only the selected unit's surroundings fit. */
  private isCloseUp = false;

  constructor(private readonly window: HTMLElement) {
    let gap = 0;
    const pinch = (event: TouchEvent): void => {
      const [a, b] = [...event.touches].filter(({ target }) => this.view?.contains(target as Node)).map(pointOf);
      if (!a || !b) return;
      event.preventDefault();
      const now = distanceBetween(a, b);
      if (event.type === "touchmove" && gap > 0) this.zoomBy(now / gap, { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
      gap = now;
    };
    for (const type of ["touchstart", "touchmove"] as const) window.addEventListener(type, pinch, { passive: false });
  }

  private get view(): HTMLElement | null {
    return this.window.querySelector(".bz-board-view");
  }

  private get area(): HTMLElement | null {
    return this.window.querySelector(".bz-board-area");
  }

  /** What lies under the point on the screen stays there. A factor of 0 shows the whole board. */
  zoomBy(factor: number, fixed?: Point): void {
    const { view, area } = this;
    if (!view || !area) return;
    const point = fixed ?? centreOf(view.getBoundingClientRect());
    const before = area.getBoundingClientRect();
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.window.style.setProperty("--bz-zoom", String(this.zoom));
    const after = area.getBoundingClientRect();
    view.scrollLeft += after.x + ((point.x - before.x) / before.width) * after.width - point.x;
    view.scrollTop += after.y + ((point.y - before.y) / before.height) * after.height - point.y;
  }

  /**
   * Enlarges the tokens as a fight starts, and as they shrink in a crowd: as far as keeps them all in view, or
   * further if a finger needs it.
   */
  sizeFor(fight: string, isSeating: boolean, hasSquares: boolean): void {
    const { view, area } = this;
    const across = Number(area?.dataset.across);
    const key = `${fight} ${across} ${isSeating}`;
    if (!view || !area?.offsetWidth || key === this.sized) return;
    this.sized = key;
    const factorFor = (token: number): number => (across * token) / area.offsetWidth;
    this.isCloseUp = hasSquares && isTouched();
    if (this.isCloseUp) return this.zoomBy(Math.max(1, factorFor(TOKEN_FOR_TOUCH)));
    const pieces = [...area.querySelectorAll(".bz-piece")];
    const wanted = factorFor(isTouched() ? TOKEN_FOR_TOUCH : LEGIBLE_TOKEN);
    if (isSeating || pieces.length === 0 || wanted <= 1) return;
    const span = (): Rect => boundsOf(pieces.flatMap((piece) => cornersOf(piece.getBoundingClientRect())));
    const { width, height } = span();
    const fitting = Math.min(wanted, view.clientWidth / width, view.clientHeight / height);
    // A phone's view is so small that names at its edges need a margin.
    this.zoomBy(isTouched() ? Math.max(fitting * 0.9, factorFor(LEAST_FOR_TOUCH)) : fitting);
    centreOn(view, centreOf(span()));
  }

  /** Whenever `attention` changes, brings the selected unit into view, or the nearest of its lit targets. */
  follow(attention: string): void {
    const { view } = this;
    const middleOf = (element: Element): Point => centreOf(element.getBoundingClientRect());
    const selected = view?.querySelector(".bz-selected");
    if (!view || !selected || attention === this.followed) return;
    this.followed = attention;
    const gapTo = (point: Point): number => distanceBetween(point, middleOf(selected));
    const targets = [...view.querySelectorAll(".bz-lit:not(.bz-selected)")].map(middleOf);
    const wanted = targets.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? middleOf(selected);
    if (this.isCloseUp || !contains(view.getBoundingClientRect(), wanted)) centreOn(view, wanted);
  }
}
