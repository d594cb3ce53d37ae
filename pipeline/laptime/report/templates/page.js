function sortBy(header) {
  const table = header.closest("table");
  const isNumeric = header.classList.contains("n");
  const current = header.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : isNumeric;
  const key = (body) => {
    const cell = body.rows[0].cells[header.cellIndex];
    return cell.dataset.value === undefined ? cell.textContent.trim() : Number(cell.dataset.value);
  };
  const order = (a, b) => (typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true }));
  const bodies = [...table.tBodies].sort((a, b) => order(key(a), key(b)) * (descending ? -1 : 1));
  table.append(...bodies);
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

function filterBy(input) {
  const words = input.value.toLowerCase().split(/\s+/);
  for (const body of input.closest(".table").querySelector("table").tBodies) {
    const text = body.textContent.toLowerCase();
    body.hidden = !words.every((word) => text.includes(word));
  }
}

function openLinkedFinding() {
  const finding = document.getElementById(location.hash.slice(1));
  if (!finding?.classList.contains("finding")) return;
  finding.hidden = false;
  finding.classList.add("open");
  finding.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const header = event.target.closest("th");
  const toggle = event.target.closest("a.toggle");
  if (header) sortBy(header);
  if (toggle) {
    event.preventDefault();
    toggle.closest("tbody").classList.toggle("open");
    history.replaceState(null, "", toggle.hash);
  }
});
document.addEventListener("input", (event) => filterBy(event.target));
window.addEventListener("hashchange", openLinkedFinding);
document.documentElement.classList.add("scripted");
openLinkedFinding();
