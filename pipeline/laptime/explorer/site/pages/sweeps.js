// The list of sweeps, the page of one, and the page of an operator.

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
const sweepName = (sweep) => `sweep:${sweep.day}/${sweep.run_id}`;

async function sweepsPage(project, _, filters) {
  const isAll = filters.runs === "all";
  const [sweeps, inventory] = await Promise.all([
    loadSweeps(project, isAll),
    loadList(project, "inventory"),
  ]);
  const count = (status) =>
    numberColumn(status[0].toUpperCase() + status.slice(1), (sweep) => sweep.statuses?.[status]);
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
    pillColumn("Last status", (row) => row.status ?? "never swept"),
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
          `The inventory's ${counted(inventory.length, "operator")}`,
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

/** A benchmark can pass with a kernel that gives wrong answers. */
const statusesOf = (outcome) => [outcome.status, outcome.wrong_count && "wrong"].filter(Boolean);

function outcomeColumns() {
  const doubt = (row) => row.unchecked_count && "accuracy not checked";
  return [
    shortColumn(
      "Status",
      (row) => statusesOf(row).join(" "),
      (row) => statusesOf(row).map((status) => pill(status)),
    ),
    numberColumn(
      "Speed-up",
      (row) => row.speedup,
      (speedup, row) => [times(speedup), doubt(row) && small(doubt(row))],
    ),
    numberColumn("Worst case", (row) => row.worst, times),
    numberColumn("Cases", (row) => row.case_count),
    messageColumn("Reason", (row) => row.reason),
  ];
}

async function findSweep(project, day, id) {
  const [sweep] = await findRuns(project, "sweeps", day, id);
  if (!sweep) throw new Trouble(`${project.name} has no sweep ${id} on ${day} here.`);
  const [outcomes = [], cases = []] = await Promise.all(
    [sweep.tables.outcomes, sweep.tables.cases].map((table) => lookUp(table, sweep.run_key)),
  );
  return { ...sweep, outcomes, cases };
}

async function sweepPage(project, [day, id]) {
  const sweep = await findSweep(project, day, id);
  const controls = [
    { name: "status", label: "Status", options: anyOf(sweep.outcomes.flatMap(statusesOf), "all") },
  ];
  const draw = ({ status }) => {
    const rows = sweep.outcomes.filter((row) => !status || statusesOf(row).includes(status));
    return table(
      counted(rows.length, "operator"),
      rows,
      [operatorColumn(project), ...outcomeColumns()],
      { filter: "q", empty: "No operator has this status." },
    );
  };
  const compare = anchor(
    link("compare", [project.name], { b: sweepName(sweep) }),
    "Compare it with another",
  );
  const content = [
    section(
      facts({ ...runFacts(project, sweep), Device: sweep.devices?.join(", ") }),
      statusBar(sweep.statuses ?? {}),
      compare,
      await verdictsOf(project, sweep),
    ),
    section(
      await withFilters(controls, draw),
      note(
        "A speed-up is the baseline's time over the kernel's, as a geometric mean of the cases.",
      ),
    ),
    sweep.cases.length > 0 &&
      section(casesTable(project, counted(sweep.cases.length, "case"), sweep.cases)),
  ];
  return { what: "Sweep", title: id, content };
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

function casesTable(project, title, cases) {
  const kernel = (row) => [
    subjectAnchor(project, "kernel", row.kernel, { place: casePlace(row) }),
    small(casePlace(row)),
  ];
  const columns = [
    textColumn("Kernel", (row) => `${row.kernel} ${casePlace(row)}`, kernel),
    numberColumn("Time", (row) => row.time_us, microseconds),
    numberColumn("Baseline", (row) => row.baseline_us, microseconds),
    numberColumn("Speed-up", (row) => row.speedup, times),
    pillColumn("Answer", (row) => ({ true: "right", false: "wrong" })[row.is_accurate]),
    messageColumn("Reason", (row) => row.accuracy_reason),
  ];
  return table(title, cases, columns, { filter: "case", portion: 10 });
}

async function operatorPage(project, [op], filters) {
  const read = async ({ runs, tables }) =>
    ((await lookUp(tables.operator, op)) ?? []).map((row) => ({
      ...row,
      sweep: { ...runs[row.run], history: "sweeps" },
    }));
  const outcomes = (await Promise.all((await loadShares(project, "sweeps", true)).map(read)))
    .flat()
    .sort((a, b) => byTime(b.sweep, a.sweep));
  const listed = (await loadList(project, "inventory")).filter((row) => row.op === op);
  if (!outcomes.length && !listed.length)
    throw new Trouble(`${project.name} has no operator ${op} here.`);
  const sweep = (row) => [
    nameOf(row.sweep.run_id, runLink(project, row.sweep)),
    small(joined([moment(row.sweep.run_at), ...(row.sweep.devices ?? [])])),
  ];
  const columns = [
    textColumn("Sweep", (row) => `${row.sweep.run_at} ${row.sweep.run_id}`, sweep),
    shortColumn(
      "Commit",
      (row) => row.sweep.commit,
      (row) => commitAnchor(project, row.sweep.commit),
    ),
    ...outcomeColumns(),
  ];
  const kernels = distinct(outcomes.flatMap((row) => row.kernels ?? []));
  const content = [
    section(
      listed.map((row) =>
        facts({
          File: row.op_file,
          Repository: row.repo,
          "In the inventory": row.is_marked_skip && "marked to be skipped",
        }),
      ),
      table("Its sweeps", outcomes, columns, {
        portion: 10,
        empty: "It is in the inventory, and no sweep has reached it.",
      }),
    ),
    kernels.length > 0 && (await historySection(project, "kernel", kernels, filters)),
  ];
  return { what: "Operator", title: op, content };
}
