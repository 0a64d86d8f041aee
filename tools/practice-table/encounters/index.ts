import { blank } from "./blank";
import type { Encounter } from "./encounter";
import { gridless } from "./gridless";
import { ground } from "./ground";
import { lines } from "./lines";
import { systems } from "./systems";

/** In the order of the front page. */
export const ENCOUNTERS: Encounter[] = [lines, ...gridless, ground, systems, blank];
