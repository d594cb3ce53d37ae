// Failing, flaky, quarantined and returnable tests, incidents, and benchmarks that fail.

async function healthPage(project) {
  const health = await loadList(project, "health");
  const benchmarks =
    health.benchmarks.length > 0 && section(benchmarkTable(project, health.benchmarks));
  if (!health.has_runs) {
    const ingest = command("ingest", "report.xml", "--project", project.name, "--commit", "SHA");
    return {
      title: "Test health",
      content: [benchmarks, note("Tests need JUnit reports of the main line: ", ingest)],
    };
  }
  const noFailure = health.caveats.length
    ? "No failure is listed, but see above."
    : "No test is failing on main.";
  const content = [
    caveatsOf(project, health),
    section(failingTable(project, health.failing, noFailure)),
    benchmarks,
    health.missing.length > 0 && section(missingTable(project, health.missing)),
    health.incidents.length > 0 && section(incidentTable(project, health.incidents)),
    section(flakyTable(project, health.flaky, "No test flaked in the newest reports.")),
    section(quarantineTable(project, health.quarantined, "No test is in quarantine.")),
    health.returnable.length > 0 && section(returnableTable(health.returnable)),
  ];
  return { title: "Test health", content };
}

/** What the jobs' last runs leave unknown. */
function caveatsOf(project, { caveats }) {
  return caveats.map((run) =>
    notice(anchor(runLink(project, { ...run, day: run.run_on }), run.text)),
  );
}

/** What the lists say of the tests that pass `isWanted`, leaving out other jobs' failures. */
async function healthOf(project, isWanted, job) {
  const { failing, flaky, quarantined } = await loadList(project, "health");
  const tables = [
    failingTable(
      project,
      failing.filter((test) => isWanted(test) && (!job?.includes(" / ") || jobOf(test) === job)),
    ),
    flakyTable(project, flaky.filter(isWanted)),
    quarantineTable(project, quarantined.filter(isWanted)),
  ];
  return tables.some(Boolean) && section(tables);
}

function testColumn(project, remark = () => "") {
  const about = (test) => joined([remark(test), ...(test.owners ?? [])]);
  const cell = (test) => [
    testAnchor(project, test.name, test.key, { place: test.job && jobOf(test) }),
    small(about(test)),
  ];
  return textColumn("Test", (test) => `${test.name} ${about(test)}`, cell);
}

function failingTable(project, tests, empty) {
  const columns = [
    testColumn(project, (test) => `${jobOf(test)}, ${test.state}`),
    textColumn(
      "Last good and first bad run",
      (test) => joined([test.first_failed_at, test.run_id, test.commit], " "),
      (test) => spanOf(project, test.span, { job: jobOf(test), test: test.key }),
    ),
    textColumn("Bisection", (test) => capitalised(test.bisection)),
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
    numberColumn("Time lost", (test) => test.minutes_lost, minutesInWords),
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

function benchmarkTable(project, benchmarks) {
  // One that has never given a time has no page of its own.
  const page = (row) =>
    row.kernel && row.previous_run_id && subjectLink(project, "kernel", row.kernel);
  const about = (row) => joined([row.state, row.failure_id, ...row.owners]);
  return table("Benchmarks that fail on main", benchmarks, [
    textColumn(
      "Benchmark",
      (row) => `${row.title} ${about(row)}`,
      (row) => [page(row) ? nameOf(row.title, page(row)) : row.title, small(about(row))],
    ),
    textColumn(
      "Last good and first bad run",
      (row) => joined([row.first_failed_at, row.run_id, row.commit], " "),
      (row) => spanOf(project, row.span),
    ),
    messageColumn("How", (row) => row.trouble),
  ]);
}

function missingTable(project, files) {
  return table("No longer run, but still in the repository", files, [
    textColumn(
      "File",
      (file) => file.path,
      (file) => [
        nameOf(file.path, subjectLink(project, "file", file.test_file)),
        small(joined([file.missing_id, ...file.owners])),
      ],
    ),
    textColumn("Missing", (file) => file.absence),
    numberColumn("Tests", (file) => file.test_count),
  ]);
}

function incidentTable(project, incidents) {
  const run = (row) => [
    anchor(link("run", [project.name, row.run_on, row.run_id], { branch: row.branch }), row.run_id),
    small(joined([moment(row.started_at), row.branch, ...row.jobs])),
  ];
  return table("Incidents: tests that failed together, and then passed", incidents, [
    textColumn("Run", (row) => row.started_at, run),
    numberColumn("Tests", (row) => row.test_count),
    messageColumn("Message", (row) => row.message),
  ]);
}

function returnableTable(tests) {
  return table("Disabled tests that can return", tests, [
    listedTestColumn(),
    numberColumn("Passes", (test) => test.passes),
    issueColumn(),
  ]);
}
