import { asFlags, MODULE_ID } from "./module";

interface Marked {
  readonly flags: object;
}

/** Marks a document as this user's self-check's. Foundry may change the data that it is given, so each gets its own. */
export const scratchMark = (): object => asFlags({ scratch: game.user.id });

/** The id of the user whose self-check made a document. */
export const makerOf = ({ flags }: Marked): unknown => foundry.utils.getProperty(flags, `${MODULE_ID}.scratch`);

export const isScratch = (document: Marked): boolean => !!makerOf(document);
