// The pages of a branch and of an owner.

async function branchPage(project, [branch], filters) {
  const load = async (all) => (await allRuns(project, all)).filter((run) => run.branch === branch);
  let isAll = filters.runs === "all";
  let runs = await load(isAll);
  if (!runs.length) runs = await load((isAll = true));
  if (!runs.length) throw new Trouble(`${project.name} has no run of a branch ${branch} here.`);
  const verdicts = await Promise.all(runs.map((run) => loadVerdicts(project, run)));
  const judged = runs.map((run, i) => ({ ...run, verdict: gateInAWord(verdicts[i]) }));
  // A job that has not run on the newest commit says nothing of it.
  const newest = judged.filter((run) => !run.is_main && run.commit === judged[0].commit);
  const last = [...Map.groupBy(newest, whatRan).values()].map(([run]) => run);
  last.sort((a, b) => (b.verdict === "fails") - (a.verdict === "fails"));
  const sections = await Promise.all(
    last.map(async (run) =>
      section(
        heading(whatRan(run), anchor(runLink(project, run), `Run ${run.run_id}`)),
        facts(runFacts(project, run)),
        (await verdictsOf(project, run)) ?? note("This run has no verdict."),
      ),
    ),
  );
  const jobs = el("div");
  const content = [
    jobs,
    inPortions("jobs", sections, CHARTS_AT_FIRST, (some) => jobs.append(...some)),
    section(runsTable(project, judged), olderRuns(project, Object.keys(RUN_HISTORIES), isAll)),
  ];
  return { what: "Branch", title: branch, content };
}

async function ownerPage(project, [owner]) {
  const isOwn = (row) => row.owners?.includes(owner);
  const [owners, health, digest] = await Promise.all(
    ["owners", "health", "minutes"].map((name) => loadList(project, name)),
  );
  if (!owners.includes(owner)) throw new Trouble(`${project.name} has no owner ${owner}.`);
  const findings = allFindings().filter((finding) => finding.project === project && isOwn(finding));
  const tables = [
    failingTable(project, health.failing.filter(isOwn)),
    missingTable(project, health.missing.filter(isOwn)),
    benchmarkTable(project, health.benchmarks.filter(isOwn)),
    findingsTable(counting("finding"), findings),
    flakyTable(project, health.flaky.filter(isOwn)),
    quarantineTable(project, health.quarantined.filter(isOwn)),
    ownersTable(project, digest?.owners.filter((row) => row.owner === owner) ?? []),
  ].filter(Boolean);
  const content = [
    caveatsOf(project, health),
    tables.length ? tables.map((one) => section(one)) : note("Nothing is listed for this owner."),
  ];
  return { what: "Owner", title: owner, content };
}
