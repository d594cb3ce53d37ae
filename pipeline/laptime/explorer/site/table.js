// A table that sorts and filters all its rows, and shows them in portions.

const COLLATOR = new Intl.Collator("en", { numeric: true });

/** `value` gives what a row is sorted and filtered by, and `cell` what is shown for it. */
const textColumn = (label, value, cell = value) => ({ label, value, cell });
const shortColumn = (label, value, cell = value) => ({ label, value, cell, style: "short" });
const pillColumn = (label, value) => shortColumn(label, value, (row) => pill(value(row)));
const messageColumn = (label, value) => textColumn(label, value, (row) => message(value(row)));

function numberColumn(label, value, words = number) {
  return { label, value, cell: (row) => words(value(row), row), style: "number" };
}

/** `filter` names the table's filter in the address. `empty` is said if there are no rows. */
function table(title, rows, columns, { filter, empty, portion = 25 } = {}) {
  if (!rows.length)
    return empty && el("div", { class: "table" }, title && heading(title), note(empty));
  columns = columns.filter((column) => column && rows.some((row) => !isMissing(column.value(row))));
  const body = el("tbody");
  const below = el("div");
  const box = el("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": `Filter ${title ?? "rows"}`,
  });
  box.value = currentRoute().filters[filter] ?? "";
  let sorted = rows;

  function draw() {
    const words = wordsIn(box.value);
    const text = (row) => columns.map(({ value, style }) => (style === "number" ? "" : value(row)));
    const found = words.length
      ? sorted.filter((row) => hasWords(text(row).join(" "), words))
      : sorted;
    fill(body);
    const add = (some) => some.forEach((row) => body.append(tableRow(row, columns)));
    fill(
      below,
      found.length ? inPortions(found, portion, add) : note("No row matches the filter."),
    );
  }

  function sortBy(column, header) {
    const before = header.getAttribute("aria-sort");
    const isDescending = before ? before === "ascending" : column.style === "number";
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    sorted = sorted.toSorted((a, b) =>
      compareCells(column.value(a), column.value(b), isDescending),
    );
    draw();
  }

  box.oninput = () => {
    if (filter) rememberFilter(filter, box.value);
    draw();
  };
  const headers = columns.map((column) => {
    const onclick = () => sortBy(column, header);
    const header = el(
      "th",
      { class: column.style, scope: "col" },
      el("button", { onclick }, column.label),
    );
    return header;
  });
  draw();
  const top = el(
    "div",
    { class: "heading" },
    el("h2", {}, title),
    (rows.length > 10 || box.value) && box,
  );
  const whole = el("table", { "aria-label": title }, el("thead", {}, el("tr", {}, headers)), body);
  return el("div", { class: "table" }, (title || filter) && top, whole, below);
}

function tableRow(row, columns) {
  const cell = ({ label, style, cell }) =>
    el("td", { class: style, "data-label": label }, cell(row));
  return el("tr", {}, columns.map(cell));
}

const isMissing = (value) => value == null || value === "" || Number.isNaN(value);

/** Missing values come last in either direction. */
function compareCells(a, b, isDescending) {
  if (isMissing(a) || isMissing(b)) return isMissing(a) - isMissing(b);
  const order = typeof a === "number" ? a - b : COLLATOR.compare(a, b);
  return isDescending ? -order : order;
}
