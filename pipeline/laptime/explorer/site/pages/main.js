// Main's recent commits by jobs.

// Each has a sign, so that colour is not all that tells them apart.
const CELL_LOOKS = {
  green: ["✓", "good"],
  "newly red": ["✕", "bad solid"],
  "still red": ["✕", "bad"],
  flaky: ["~", "warning"],
  partial: ["◐", "warning solid"],
  "not run": ["·", "plain"],
};
const COMMITS_AT_FIRST = 30;

async function mainPage(project) {
  if (!project.grid.length)
    throw new Trouble(`${project.name} has no test reports of its main line here.`);
  const entry = ([state, [sign, look]]) =>
    el("span", {}, el("span", { class: `cell ${look}` }, sign), ` ${state}`);
  const draw = async ({ job }) => {
    const view = el("div");
    const show = async (count) => {
      visit.commits = count;
      const { commits, hasOlder } = await newestCommits(project, count);
      const older = el("button", { onclick: () => show(3 * count) }, "Show older commits");
      const below = hasOlder ? el("p", { class: "more" }, older) : olderRuns(project, ["grid"]);
      return fill(view, grid(project, commits, job), below);
    };
    return show(visit.commits ?? COMMITS_AT_FIRST);
  };
  const legend = el("p", { class: "legend" }, Object.entries(CELL_LOOKS).map(entry));
  const controls = [{ name: "job", label: "Job" }];
  return { title: "Main", content: section(legend, await withFilters(controls, draw)) };
}

async function newestCommits(project, count) {
  const [commits, parts] = [[], [...project.grid]];
  while (parts.length && commits.length < count)
    commits.push(...(await loadPart(parts.pop())).toReversed());
  return { commits: commits.slice(0, count), hasOlder: parts.length > 0 || commits.length > count };
}

function grid(project, commits, wanted) {
  const all = distinct(commits.flatMap(({ cells }) => cells.map(({ job }) => job)));
  const jobs = all.includes(wanted)
    ? [wanted]
    : all.filter((job) => hasWords(job, wordsIn(wanted)));
  if (!jobs.length) return note("No such job ran on these commits.");
  jobs.sort(COLLATOR.compare);
  const header = (job) =>
    el(
      "th",
      { scope: "col" },
      el(
        "a",
        { href: link("runs", [project.name], { q: job }), title: job },
        job.replace(/ \/ default$/, ""),
      ),
    );
  const row = ({ commit, run_id, run_at, subject, number: place, cells }, i) => {
    const byJob = new Map(cells.map((cell) => [cell.job, cell]));
    const name = commitAnchor(project, commit) || nameOf(run_id);
    const skipped = place && commits[i + 1]?.number ? place - commits[i + 1].number - 1 : 0;
    const gap = small(`${counted(skipped, "commit")} not run`);
    return [
      el(
        "tr",
        {},
        el(
          "th",
          { scope: "row", title: subject },
          name,
          " ",
          el("span", { class: "note" }, moment(run_at)),
          " ",
          subject,
        ),
        jobs.map((job) => el("td", {}, gridCell(project, job, byJob.get(job)))),
      ),
      skipped > 0 && el("tr", {}, el("td", { colspan: jobs.length + 1 }, gap)),
    ];
  };
  const head = el("thead", {}, el("tr", {}, el("td"), jobs.map(header)));
  const whole = el(
    "table",
    { "aria-label": "Commits by jobs" },
    head,
    el("tbody", {}, commits.map(row)),
  );
  return el("div", { class: "grid", tabindex: 0 }, whole);
}

function gridCell(project, job, cell = { state: "not run" }) {
  const [sign, look] = CELL_LOOKS[cell.state];
  const title = joined([
    `${job}: ${cell.state}`,
    cell.new && counted(cell.new, "new failure"),
    cell.old && counted(cell.old, "older failure"),
    cell.flakes && counted(cell.flakes, "flake"),
    cell.runs > 1 && `in the last of ${cell.runs} runs`,
  ]);
  const href = cell.day && link("run", [project.name, cell.day, cell.run_id], { job });
  return el(href ? "a" : "span", { class: `cell ${look}`, href, title, "aria-label": title }, sign);
}
