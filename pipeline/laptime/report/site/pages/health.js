// Failing, flaky, quarantined and returnable tests.

async function healthPage(project) {
  const health = await loadList(project, "health");
  if (!health.has_runs) {
    const ingest = command("ingest", "report.xml", "--project", project.name, "--commit", "SHA");
    return {
      title: "Test health",
      content: note("This needs JUnit reports of the main line: ", ingest),
    };
  }
  const noFailure = health.caveats.length
    ? "No failure is listed, but see above."
    : "No test is failing on main.";
  const caveat = (run) => notice(anchor(runLink(project, { ...run, day: run.run_on }), run.text));
  const content = [
    health.caveats.map(caveat),
    section(failingTable(project, health.failing, noFailure)),
    section(flakyTable(project, health.flaky, "No test flaked in the newest reports.")),
    section(quarantineTable(project, health.quarantined, "No test is in quarantine.")),
    health.returnable.length > 0 && section(returnableTable(health.returnable)),
  ];
  return { title: "Test health", content };
}

/** What the lists say of the tests that pass `isWanted`. */
async function healthOf(project, isWanted) {
  const { failing, flaky, quarantined } = await loadList(project, "health");
  const tables = [
    failingTable(project, failing.filter(isWanted)),
    flakyTable(project, flaky.filter(isWanted)),
    quarantineTable(project, quarantined.filter(isWanted)),
  ];
  return tables.some(Boolean) && section(tables);
}

function testColumn(project, remark = () => "") {
  const about = (test) => joined([remark(test), ...(test.owners ?? [])]);
  const cell = (test) => [
    nameOf(test.name, subjectLink(project, "test", test.key)),
    small(about(test)),
  ];
  return textColumn("Test", (test) => `${test.name} ${about(test)}`, cell);
}

function failingTable(project, tests, empty) {
  const columns = [
    testColumn(project, (test) => `${test.job} / ${test.config}, ${test.state}`),
    textColumn(
      "Last good and first bad run",
      (test) => `${test.first_failed_at} ${test.since}`,
      (test) => outside(test.range_url, test.since),
    ),
    messageColumn("Message", (test) => test.message),
  ];
  return table("Failing on main", tests, columns, { empty, filter: "failing" });
}

function flakyTable(project, tests, empty) {
  const columns = [
    testColumn(project),
    numberColumn(
      "Fails",
      (test) => test.failure_rate,
      (_, test) => test.rate,
    ),
    numberColumn("Builds lost", (test) => test.builds_lost),
    numberColumn("Minutes lost", (test) => test.minutes_lost),
    shortColumn("Last flaked", (test) => test.last_flaked_on),
    messageColumn("Message", (test) => test.message),
  ];
  return table("Flaky", tests, columns, { empty, filter: "flaky" });
}

function quarantineTable(project, tests, empty) {
  const columns = [
    testColumn(project),
    textColumn("Why", (test) => test.reason),
    numberColumn("Passes to go", (test) => test.passes_to_go),
  ];
  return table("In quarantine", tests, columns, { empty });
}

function returnableTable(tests) {
  return table("Disabled tests that can return", tests, [
    listedTestColumn(),
    numberColumn("Passes", (test) => test.passes),
    issueColumn(),
  ]);
}
