import { listen } from "./events";
import { guarded } from "./guarded";

on("ready", guarded(listen));
