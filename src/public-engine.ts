// Built as dist/engine.js and offered as `api.engine`. Whatever is exported here is promised in every later release.
export { check, choices, createBattle, execute, rangeBetween, summarize } from "./rules";
export { classifyItem } from "./systems";
export { parseRoster } from "./rules/ground/roster";
