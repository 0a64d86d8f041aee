import { guarded, listen } from "./events";

on("ready", guarded(listen));
