/** Runs a command-line program. A failure is printed as its message alone, and sets the exit status. */
export async function runCommand(main: () => unknown): Promise<void> {
  try {
    await main();
  } catch (error) {
    const isMisuse = error instanceof Error && "code" in error && String(error.code).startsWith("ERR_PARSE_ARGS");
    const message = error instanceof Error ? error.message : String(error);
    console.error(isMisuse ? `${message.split(". ")[0]}. Try --help.` : message);
    process.exitCode = 1;
  }
}
