import { gridlessPresenter } from "./gridless";
import { groundPresenter } from "./ground";
import { addPresenter } from "./presenters";

// Imported by a host that loads everything at once.
addPresenter("gridless", gridlessPresenter);
addPresenter("ground", groundPresenter);
