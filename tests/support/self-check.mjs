/** The names of a self-check report's lines, by outcome. */
export function readReport(report) {
  const lines = [...report.matchAll(/^\[(.+?)] (\w+)/gm)];
  const named = (wanted) => lines.flatMap(([, outcome, name]) => (outcome === wanted ? name : []));
  return {
    report,
    passed: named("ok"),
    differing: named("differs"),
    failed: named("FAILED"),
    untried: named("not tried"),
  };
}

/** The report that the self-check's window shows. */
export const reportIn = (document) =>
  readReport(
    [...document.querySelectorAll("#battle-zones-self-check li")].map(({ textContent }) => textContent).join("\n"),
  );
