import { exposeApi } from "../api";
import { extend } from "../extensions";
import { actorFacts, registerHpSetting } from "./health";

export function registerSystems(): void {
  registerHpSetting();
  exposeApi();
  extend(actorFacts);
}
