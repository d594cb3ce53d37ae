// The addresses of pages, in the form of `links.py`, and the filters that an address holds.

function link(page, names = [], filters = {}) {
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return `#/${[page, ...names].map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}

function currentRoute() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  // This decodes as `decodeURIComponent` does, but bears an address that was cut short.
  const decoded = (text) =>
    new URLSearchParams(`x=${text.replace(/[+&]/g, encodeURIComponent)}`).get("x");
  const [page, ...names] = path.split("/").map(decoded);
  return { page, names, filters: Object.fromEntries(new URLSearchParams(query)) };
}

function linkWith(changed) {
  const { page, names, filters } = currentRoute();
  return link(page, names, { ...filters, ...changed });
}

/** Puts a filter into the address, so that a link to the page shows the same. */
function rememberFilter(name, value) {
  history.replaceState(null, "", linkWith({ [name]: value }));
}

function subjectLink(project, kind, key, filters) {
  return link(kind, [project.name, ...(kind === "test" ? key.split(SEPARATOR) : [key])], filters);
}

function subjectAnchor(project, kind, key, filters) {
  return nameOf(key, subjectLink(project, kind, key, filters));
}

function testAnchor(project, name, key) {
  return nameOf(name, subjectLink(project, "test", key));
}

function runLink(project, run) {
  return link(run.history === "sweeps" ? "sweep" : "run", [project.name, run.day, run.run_id]);
}

function commitAnchor(project, commit) {
  return commit && nameOf(shortCommit(commit), link("commit", [project.name, commit]));
}

/** Says that older runs are left out, and how to see them. */
function olderRuns(project, histories, isAll) {
  if (histories.some((history) => project.cut_histories.includes(history))) {
    return note("This file holds the recent runs only. The explorer in the home folder has all.");
  }
  const hasOlder = !isAll && histories.some((history) => hasOlderSegments(project, history));
  const showAll = (event) => (event.target.href = linkWith({ runs: "all" }));
  const all = el(
    "a",
    { href: linkWith({ runs: "all" }), onclick: showAll },
    "Load the older runs too.",
  );
  return hasOlder && note("These are the recent runs. ", all);
}
