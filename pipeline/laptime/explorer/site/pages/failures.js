// Why tests failed: the whole message, trace and output of each attempt, loaded when it is opened.

const FAILURES_AT_FIRST = 10;

/** Each has a `title`, a test's `key`, a `run` and that run's `tables`. The first is open. */
function failureList(failures) {
  const list = el("div", { class: "failures" });
  const add = (some) => list.append(...some.map((one) => failureBlock(one, one === failures[0])));
  return [list, inPortions(failures, FAILURES_AT_FIRST, add)];
}

function failureBlock({ title, key, run, tables }, isOpen) {
  const block = el("details", {}, el("summary", {}, title));
  const show = async () => {
    try {
      const attempts = await lookUp(tables.failures, key + SEPARATOR + run.run_key);
      block.append(...(attempts ?? []).map(attemptText));
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      block.append(notice(error.message));
    }
  };
  block.addEventListener("toggle", show, { once: true });
  block.open = isOpen;
  return block;
}

function attemptText({ attempt, is_retried, job_url, details }) {
  return el(
    "div",
    {},
    note(`Attempt ${attempt}${is_retried ? ", which was retried" : ""}. `, ciLink(job_url)),
    el("pre", { tabindex: 0 }, details ?? "The report says nothing of why."),
  );
}

function ciLink(url) {
  const found = outside(url, "Open the CI job");
  return found instanceof Node && found;
}

/** For the page of a run: those that stand, and then those that were retried. */
function failuresOfRun(run, shards) {
  const named = new Map(
    ["failed", "retried"]
      .flatMap((how) => shards.flatMap((shard) => shard[how]))
      .map((fields) => [fields.slice(0, 3).join(SEPARATOR), fields[3]]),
  );
  const failures = [...named].map(([key, name]) => ({ title: name, key, run, tables: run.tables }));
  return failures.length > 0 && [el("h3", {}, "Why tests failed"), failureList(failures)];
}

/** For the page of a test: the newest first, on any branch. */
async function failuresOfTest(project, key, all) {
  const points = (await loadSeries(project, "test", key, all))
    .flatMap((series) => series.points)
    .filter(({ mark }) => ["failed", "retried"].includes(mark))
    .sort((a, b) => byTime(b.run, a.run));
  const byRun = new Map(points.map((point) => [point.run.run_key, point]));
  const failures = [...byRun.values()].map(({ run, key, tables }) => ({
    title: joined([
      moment(run.run_at),
      `${run.job} / ${run.config}`,
      `run ${run.run_id}`,
      run.branch && `branch ${run.branch}`,
    ]),
    key,
    run,
    tables,
  }));
  return failures.length > 0 && section(heading("Why it failed"), failureList(failures));
}
