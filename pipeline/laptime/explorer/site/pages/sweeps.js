// The list of sweeps, and the page of one.

const STATUS_COLOURS = {
  passed: GREEN,
  failed: RED,
  timeout: AMBER,
  skipped: PALE,
  dismissed: VIOLET,
  unsupported: GREY,
};

const loadSweeps = async (project, all) =>
  (await loadRuns(project, "sweeps", all)).sort(byTime).reverse();
const sweepName = (sweep) =>
  joined([`sweep:${sweep.day}/${sweep.run_id}`, !sweep.is_main && sweep.branch], SEPARATOR);

async function sweepsPage(project, _, filters) {
  const isAll = filters.runs === "all";
  const [sweeps, inventory] = await Promise.all([
    loadSweeps(project, isAll),
    loadList(project, "inventory"),
  ]);
  const count = (status) => numberColumn(capitalised(status), (sweep) => sweep.statuses?.[status]);
  const sweepColumns = [
    textColumn(
      "Sweep",
      (sweep) => sweep.run_id,
      (sweep) => nameOf(sweep.run_id, runLink(project, sweep)),
    ),
    shortColumn("When", (sweep) => moment(sweep.run_at)),
    textColumn("Device", (sweep) => sweep.devices?.join(", ")),
    numberColumn("Operators", (sweep) => sweep.operator_count),
    ...Object.keys(STATUS_COLOURS).map(count),
  ];
  const inventoryColumns = [
    operatorColumn(project),
    statusColumn("Last status"),
    messageColumn("Reason", (row) => row.reason),
  ];
  const empty = [
    "There is no sweep yet. Start one with ",
    command("sweep", "--project", project.name, "--python", "PYTHON_WITH_TORCH"),
  ];
  const content = [
    section(
      table("All sweeps", sweeps, sweepColumns, { empty, portion: 10 }),
      olderRuns(project, ["sweeps"], isAll),
    ),
    inventory.length > 0 &&
      section(
        table(
          (count) => `The inventory's ${counted(count, "operator")}`,
          inventory,
          inventoryColumns,
          { filter: "q" },
        ),
      ),
  ];
  return { title: "Sweeps", content };
}

function operatorColumn(project) {
  const cell = (row) => [
    subjectAnchor(project, "operator", row.op),
    row.op_file !== row.op && small(row.op_file),
  ];
  return textColumn("Operator", (row) => joined([row.op, row.op_file], " "), cell);
}

function statusesOf({ status, is_wrong, sweep }) {
  if (sweep?.is_outage && status !== "passed") return ["outage"];
  return [status, is_wrong && "wrong"].filter(Boolean);
}

function statusColumn(label) {
  const words = (row) => (row.status || row.case_count ? statusesOf(row) : ["never swept"]);
  return shortColumn(
    label,
    (row) => words(row).join(" "),
    (row) => words(row).map((word) => pill(word)),
  );
}

function isPooled(outcome) {
  return outcome.implementations?.length > 1;
}

function outcomeColumns() {
  const remarks = (row) => [
    isPooled(row) && `mean of ${row.implementations.join(", ")}`,
    row.unchecked_count && "accuracy not checked",
  ];
  return [
    statusColumn("Status"),
    numberColumn(
      "Speed-up",
      (row) => row.speedup,
      (speedup, row) => [times(speedup), ...remarks(row).map((text) => text && small(text))],
    ),
    numberColumn("Worst case", (row) => row.worst, times),
    numberColumn("Cases", (row) => row.case_count),
    messageColumn("Reason", (row) => row.reason),
  ];
}

async function findSweep(project, day, id, branch) {
  const [sweep] = await findRuns(project, "sweeps", day, id, branch);
  if (!sweep) throw new Trouble(`${project.name} has no sweep ${id} on ${day} here.`);
  const [outcomes = [], cases = []] = await Promise.all(
    [sweep.tables.outcomes, sweep.tables.cases].map((table) => lookUp(table, sweep.run_key)),
  );
  return { ...sweep, outcomes, cases };
}

async function sweepPage(project, [day, id], { branch }) {
  const sweep = await findSweep(project, day, id, branch);
  const controls = [
    { name: "status", label: "Status", options: anyOf(sweep.outcomes.flatMap(statusesOf), "all") },
  ];
  const draw = ({ status }) => {
    const rows = sweep.outcomes.filter((row) => !status || statusesOf(row).includes(status));
    return table(counting("operator"), rows, [operatorColumn(project), ...outcomeColumns()], {
      filter: "q",
      empty: "No operator has this status.",
    });
  };
  const compare = anchor(
    link("compare", [project.name], { b: sweepName(sweep) }),
    "Compare it with another",
  );
  const wrong = sweep.outcomes.filter((row) => row.is_wrong);
  const slower = sweep.outcomes.filter((row) => row.slower_count && !row.is_wrong);
  const short = (title, rows, filter) =>
    rows.length > 0 &&
    section(
      table(
        (count) => `${counted(count, "operator")} ${title}`,
        rows,
        [operatorColumn(project), ...outcomeColumns()],
        { filter, portion: 5 },
      ),
    );
  const content = [
    sweep.is_outage &&
      notice("Nearly every operator failed. That is one outage, and says nothing of any of them."),
    section(
      sweepHeadlines(sweep.outcomes, wrong, slower, await loadList(project, "inventory")),
      facts({ ...runFacts(project, sweep), Device: sweep.devices?.join(", ") }),
      statusBar(sweep.statuses ?? {}),
      compare,
      await verdictsOf(project, sweep),
    ),
    short("with a wrong answer", wrong, "wrong"),
    short(
      "slower than the baseline in some case",
      slower.sort((a, b) => a.worst - b.worst),
      "slower",
    ),
    section(
      await withFilters(controls, draw),
      note(
        "A speed-up is the baseline's time over the kernel's, as a geometric mean of the cases that are right and undisturbed.",
      ),
    ),
    sweep.cases.length > 0 && section(casesTable(project, sweep.cases)),
  ];
  return { what: "Sweep", title: id, content };
}

function sweepHeadlines(outcomes, wrong, slower, inventory) {
  const passed = outcomes.filter((row) => row.status === "passed");
  const timed = outcomes.filter((row) => row.speedup && !row.is_wrong);
  const count = sum(timed.map((row) => row.sound_count));
  const logs = sum(timed.map((row) => row.sound_count * Math.log(row.speedup)));
  const listed = inventory.length > 0 && `the inventory has ${number(inventory.length)}`;
  return headlines(
    ["Operators that passed", `${number(passed.length)} of ${number(outcomes.length)}`, listed],
    count && [
      "Speed-up",
      times(Math.exp(logs / count)),
      `geometric mean of ${counted(count, "case")}${timed.some(isPooled) ? ", over all implementations" : ""}`,
    ],
    ["Wrong", number(wrong.length)],
    count && ["Slower than the baseline", number(slower.length)],
  );
}

function statusBar(statuses) {
  const counts = Object.keys(STATUS_COLOURS).filter((status) => statuses[status]);
  const words = (status) => `${number(statuses[status])} ${status}`;
  const values = counts.map((status, order) => ({
    order,
    Operators: words(status),
    count: statuses[status],
  }));
  const color = colours(
    "Operators",
    Object.fromEntries(counts.map((status) => [words(status), STATUS_COLOURS[status]])),
    values,
  );
  const x = quantity("count", { axis: null, scale: { nice: false } });
  const encoding = { x, color, order: { field: "order" }, tooltip: tooltip("Operators") };
  return (
    values.length > 0 &&
    el(
      "figure",
      {},
      chart(joined(counts.map(words)), 18, { data: { values }, mark: "bar", encoding }),
    )
  );
}

const casePlace = (row) =>
  joined(
    [
      row.suite !== "default" && row.suite,
      row.device !== "unknown" && row.device,
      row.dtype,
      row.shape,
      row.method,
    ],
    " ",
  );
const microseconds = (value) => amount(value, "us");

function casesTable(project, cases) {
  const kernel = (row) => [
    subjectAnchor(project, "kernel", row.kernel, { place: casePlace(row) }),
    small(casePlace(row)),
  ];
  const speedup = (value, { speedup_low: low, speedup_high: high }) => [
    times(value),
    low && small(`${times(low)} to ${times(high)}`),
  ];
  const columns = [
    textColumn("Kernel", (row) => `${row.kernel} ${casePlace(row)}`, kernel),
    numberColumn("Time", (row) => row.time_us, microseconds),
    numberColumn("Baseline", (row) => row.baseline_us, microseconds),
    numberColumn("Elements", (row) => row.elements),
    numberColumn("Speed-up", (row) => row.speedup, speedup),
    pillColumn("Answer", (row) => ({ true: "right", false: "wrong" })[row.is_accurate]),
    messageColumn("Reason", (row) => joined([row.accuracy_reason, row.doubt], "; ")),
  ];
  const bySize = (a, b) =>
    COLLATOR.compare(a.op + a.dtype, b.op + b.dtype) || a.elements - b.elements;
  return table(counting("case"), cases.toSorted(bySize), columns, { filter: "case", portion: 10 });
}
