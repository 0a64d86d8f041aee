import { blank } from "./blank";
import type { Encounter } from "./encounter";
import { lines } from "./lines";

/** In the order of the front page. */
export const ENCOUNTERS: Encounter[] = [lines, blank];
