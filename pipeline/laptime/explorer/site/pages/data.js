// What has arrived, what was refused, and which series could not be judged.

async function dataPage(project) {
  const { formats, messages, warnings } = await loadList(project, "data");
  const age = (row) =>
    Math.round((Date.parse(site.made_at.slice(0, 10)) - Date.parse(row.newest)) / DAY_MS);
  const formatColumns = [
    textColumn("Format", (row) => row.format),
    shortColumn("Newest", (row) => row.newest),
    numberColumn("Age", age, (days) => counted(days, "day")),
    numberColumn("Files", (row) => row.files),
    numberColumn("Rows", (row) => row.rows),
  ];
  const messageColumns = [
    textColumn(
      "File",
      (row) => row.file_name,
      (row) => [nameOf(row.file_name), small(moment(row.arrived_at))],
    ),
    pillColumn("Status", (row) => row.status),
    messageColumn("Message", (row) => row.message),
  ];
  const content = [
    warnings.map((text) => notice(text)),
    section(
      table("What has been loaded", formats, formatColumns, { empty: "No file has been loaded." }),
    ),
    section(
      table("Files that were refused, held or kept with a warning", messages, messageColumns, {
        filter: "file",
        empty: "There are none.",
      }),
    ),
  ];
  return { title: "Data", content };
}

async function unjudgedPage(project) {
  const counts = await loadList(project, "unjudged");
  const countColumns = [
    textColumn("Series that are", ([status]) => site.statuses[status]),
    numberColumn("Count", ([, count]) => count),
  ];
  const name = (row) =>
    subjectAnchor(project, row.kind, row.key, { place: row.place, metric: row.metric });
  const blocks = await Promise.all(project.tables.statuses.map(([, part]) => loadPart(part)));
  const rows = blocks.flat().flatMap(([subject, series]) => {
    const [kind, ...key] = subject.split(SEPARATOR);
    return series.map(([place, metric, status]) => ({
      kind,
      key: key.join(SEPARATOR),
      place,
      metric,
      status,
    }));
  });
  const seriesColumns = [
    textColumn("Name", (row) => row.key, name),
    textColumn("Where", (row) => joined([row.place, row.metric])),
    textColumn("Why", (row) => site.statuses[row.status]),
  ];
  const content = [
    section(
      table("All series", Object.entries(counts), countColumns, {
        empty: "There are no times to judge yet.",
      }),
    ),
    rows.length > 0 &&
      section(
        table("Series in which a change could be missed", rows, seriesColumns, { filter: "q" }),
      ),
  ];
  return { title: "Not judged", content };
}
