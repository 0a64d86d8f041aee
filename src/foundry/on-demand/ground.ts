import { groundPresenter } from "../../presentation/ground";
import { addPresenter } from "../../presentation/presenters";
import { registerGround } from "../ground";

addPresenter("ground", groundPresenter);
registerGround();
