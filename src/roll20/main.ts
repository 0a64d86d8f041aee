import "../presentation/all-presenters";
import { adapt } from "./adaptations";
import { guarded, listen } from "./events";
import { gridless } from "./gridless";
import { ground } from "./ground";
import { lines } from "./lines";

adapt("lines", lines);
adapt("gridless", gridless);
adapt("ground", ground);

on("ready", guarded(listen));
