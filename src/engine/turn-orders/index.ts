import type { Battle } from "../battle";
import { free, popcorn } from "./chosen";
import { byInitiative } from "./initiative";
import { bySides } from "./sides";
import type { TurnOrder } from "./turn-order";

const TURN_ORDERS_BY_NAME: Readonly<Record<Battle["options"]["turnOrder"], TurnOrder>> = {
  initiative: byInitiative,
  sides: bySides,
  popcorn,
  free,
};

export const turnOrderOf = ({ options }: Pick<Battle, "options">): TurnOrder => TURN_ORDERS_BY_NAME[options.turnOrder];
