// Finds names in the lists that `search.py` writes, and findings in the page itself.

// For each kind of name: what it is called, and from the name's fields its words and its link.
const SEARCHED = {
  file: ["test file", ([file]) => file, (project, fields) => link("file", [project, ...fields])],
  operator: ["operator", ([op]) => op, (project, fields) => link("operator", [project, ...fields])],
  kernel: [
    "kernel",
    ([kernel]) => kernel,
    (project, fields) => link("kernel", [project, ...fields]),
  ],
  test: ["test", testName, (project, fields) => link("test", [project, ...fields])],
  weighed: [
    "test with only its file's history",
    (fields) => fields.join("::"),
    (project, [file]) => link("file", [project, file]),
  ],
  metric: [
    "metric",
    (fields) => fields.join(": "),
    (project, [kernel, metric]) => link("kernel", [project, kernel], { metric }),
  ],
  commit: [
    "commit",
    ([commit]) => commit,
    (project, fields) => link("commit", [project, ...fields]),
  ],
  run: [
    "run",
    ([day, id]) => `${id} (${day})`,
    (project, fields) => link("run", [project, ...fields]),
  ],
  sweep: [
    "sweep",
    ([day, id]) => `${id} (${day})`,
    (project, fields) => link("sweep", [project, ...fields]),
  ],
  listed: [
    "disabled or slow test",
    ([test]) => test,
    (project, [test]) => link("skips", [project], { test }),
  ],
};

/** The best `limit` results, and whether there are more. `only` may name a `project` and a `kind`. */
async function search(text, limit, only = {}) {
  // A pytest node id, as people paste it, has an extension that files' names lack.
  const words = wordsIn(text.replace(/\.py\b/g, "").replaceAll("::", " "));
  const projects = site.projects.filter(({ name }) => !only.project || name === only.project);
  const kinds = ["finding", ...Object.keys(SEARCHED)].filter(
    (kind) => !only.kind || kind === only.kind,
  );
  const searches = projects.flatMap((project) =>
    kinds.map((kind) =>
      kind === "finding"
        ? matchingFindings(project, words)
        : matchingNames(project, kind, words, limit),
    ),
  );
  const found = words.length ? (await Promise.all(searches)).flat() : [];
  const rank = ({ own }) => {
    const lower = own.toLowerCase();
    const isExact = lower === words.at(-1) || lower === text.trim().toLowerCase();
    return isExact ? 0 : own.length + (words.some((word) => lower.includes(word)) ? 0 : 1000);
  };
  return {
    results: found.sort((a, b) => rank(a) - rank(b)).slice(0, limit),
    hasMore: found.length > limit,
  };
}

async function matchingNames(project, kind, words, limit) {
  const [what, inWords, toLink] = SEARCHED[kind];
  const found = [];
  for (const part of words.length ? (project.names?.[kind] ?? []) : []) {
    for (const name of await loadPart(part)) {
      if (!hasWords(name, words) && !(kind === "commit" && isSameCommit(name, words[0]))) continue;
      const fields = name.split(SEPARATOR);
      found.push({
        what,
        project: project.name,
        own: fields.at(-1),
        text: inWords(fields),
        href: toLink(project.name, fields),
      });
      if (found.length > limit) return found;
    }
  }
  return found;
}

function matchingFindings(project, words) {
  const text = (finding) =>
    joined(
      [finding.title, finding.finding_id, ...(finding.other_ids ?? []), finding.culprit_subject],
      " ",
    );
  return project.findings
    .filter((finding) => hasWords(text(finding), words))
    .map(({ state, title, finding_id }) => ({
      what: `${state} finding`,
      project: project.name,
      text: title,
      own: finding_id === words[0] ? finding_id : title,
      href: link("finding", [finding_id]),
    }));
}

/** Either may be shortened. */
function isSameCommit(a, b) {
  if (!a || !b) return false;
  return a === b || (Math.min(a.length, b.length) >= 7 && (a.startsWith(b) || b.startsWith(a)));
}
