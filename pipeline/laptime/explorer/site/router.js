// Shows the page that the address names. It runs after all the other scripts.

// Each returns its `title` and its `content`, and may say `what` it is and of which `project`.
const PAGES = new Map(
  Object.entries({ findings: findingsPage, finding: findingPage, search: searchPage }),
);
// These have a project as their first name.
const PROJECT_PAGES = new Map(
  Object.entries({
    file: filePage,
    test: testPage,
    kernel: kernelPage,
    operator: operatorPage,
    commit: commitPage,
    runs: runsPage,
    run: runPage,
    sweeps: sweepsPage,
    sweep: sweepPage,
    compare: comparePage,
    health: healthPage,
    time: timePage,
    skips: skipsPage,
    unjudged: unjudgedPage,
    data: dataPage,
  }),
);
const DAY_MS = 86_400_000;

const main = document.querySelector("main");
const firstPage = [...main.childNodes];
let navigations = 0;

function pageLink(project, page) {
  return page === "findings"
    ? link(page, [], { project: project.name })
    : link(page, [project.name]);
}

async function pageFor({ page, names, filters }) {
  if (PAGES.has(page)) return PAGES.get(page)(names, filters);
  if (!PROJECT_PAGES.has(page)) throw new Trouble("There is no page with this address.");
  const project = projectNamed(names[0]);
  return { project, ...(await PROJECT_PAGES.get(page)(project, names.slice(1), filters)) };
}

function projectNav(project, current) {
  const entry = (page) =>
    el(
      "a",
      { href: pageLink(project, page), "aria-current": page === current && "page" },
      site.page_titles[page],
    );
  return el(
    "nav",
    { "aria-label": "Pages of this project" },
    el("b", {}, project.name),
    project.pages.map(entry),
  );
}

async function showPage() {
  const [route, navigation] = [currentRoute(), ++navigations];
  const isFirst = !route.page || !location.hash.startsWith("#/");
  main.setAttribute("aria-busy", "true");
  const failed = (error) => ({ title: "Not shown", content: troubleNotice(error) });
  const { project, what, title, content } = isFirst
    ? { title: "Today" }
    : await pageFor(route).catch(failed);
  if (navigation !== navigations) return;
  const top = [
    project && projectNav(project, route.page),
    el("h1", {}, what && small(what), shorten(title, 400)),
  ];
  fill(main, isFirst ? firstPage : [top, content]).removeAttribute("aria-busy");
  document.title = `${shorten(title, 80)} · laptime`;
  document.getElementById("vg-tooltip-element")?.classList.remove("visible");
  scrollTo(0, 0);
  if (isFirst) document.getElementById(route.page)?.scrollIntoView();
  if (navigation > 1 && document.activeElement.id !== "search") main.focus({ preventScroll: true });
}

function warnIfOld() {
  const days = Math.floor((Date.now() - Date.parse(`${site.made_at.slice(0, 19)}Z`)) / DAY_MS);
  const text = `This was written ${counted(days, "day")} ago, and knows nothing of what has happened since.`;
  if (days >= 2) document.getElementById("notices").append(notice(text));
}

window.addEventListener("hashchange", showPage);
connectSearchBox();
warnIfOld();
showPage();
