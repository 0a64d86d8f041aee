import { gridlessPresenter } from "../../presentation/gridless";
import { addPresenter } from "../../presentation/presenters";
import { registerGridless } from "../gridless";

addPresenter("gridless", gridlessPresenter);
registerGridless();
