/** Where Foundry's behaviour is unknown, a test can have a tab go either way. */
export const habits = {
  /** Whether a `displace` move takes the duration that it is given. */
  animatesDisplace: true,
  /** Whether an update of tokens takes a `movement` option from a caller. */
  takesBatchMovement: true,
  /** Whether a message's pop-up stays for good once the message is updated. */
  keepsUpdatedPopUp: true,
  /** Whether an update puts a message in the log of a user who may not see it, with its content left out. */
  showsUpdatedWhisper: true,
  /** How many milliseconds a window takes to close. */
  closingTime: 250,
  /** How far the server's clock is behind the browser's. It starts again from zero at a relaunch. */
  clockSkew: 3_600_000,
};
