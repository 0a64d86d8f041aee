/**
 * For a process that allocates much and runs most of its code only briefly, as a build or a test worker does. It
 * collects garbage seldom and on one core, and is slow to optimize. Later versions of Node refuse the last flag.
 */
export const SHORT_RUN_FLAGS = [
  "--min-semi-space-size=64",
  "--initial-old-space-size=1000",
  "--single-threaded-gc",
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=1200000"] : []),
];
