"""The marts that Python makes. dbt's are described beside their SQL."""

from laptime.core.schemas.model import AMOUNT, COUNT, DAY, FLAG, NUMBER, TEXT, TEXTS, Field, Table

SHARD_PLANS = Table(
    "shard_plans",
    "A test file, or a piece of one, in a plan that `laptime.toml` asks for.",
    (
        Field("project", TEXT, "The project. Projects never mix."),
        Field("job", TEXT, "The CI job."),
        Field("config", TEXT, "The test config within the job."),
        Field("plan_name", TEXT, "The plan's name in `laptime.toml`."),
        Field("plan_id", TEXT, "The id in the plan's file, which pytest-laptime prints."),
        Field("shard_count", COUNT, "How many shards the plan has."),
        Field("shard_index", COUNT, "The shard that runs it, from 1."),
        Field("test_file", TEXT, "The test file."),
        Field("piece", COUNT, "Which piece of the file this is, from 1."),
        Field("pieces", COUNT, "How many pieces the file is cut into."),
        Field("predicted_s", AMOUNT, "Seconds that the piece should take."),
        Field("lane", COUNT, "The lane that should run it, from 1; 0 if it runs alone."),
        Field("start_s", AMOUNT, "Seconds into the shard at which it should start."),
    ),
    key=("project", "plan_name", "test_file", "piece"),
)

RUN_VERDICTS = Table(
    "run_verdicts",
    "A row that `laptime compare` gives for one of a project's 500 newest runs on other branches "
    "than main.",
    (
        Field("project", TEXT, "The project. Projects never mix."),
        Field("run_id", TEXT, "The run."),
        Field("job", TEXT, "The CI job; null for a run of benchmarks."),
        Field("config", TEXT, "The test config within the job."),
        Field("branch", TEXT, "The branch."),
        Field("commit", TEXT, "The commit that was judged."),
        Field("kind", TEXT, "What the row is about, such as `case` for a failed test."),
        Field("name", TEXT, "The test, file or benchmark."),
        Field("verdict", TEXT, "Its verdict, such as `failed` or `broken on main`."),
        Field("reason", TEXT, "The gist of its message, and the evidence for the verdict."),
        Field("passes", FLAG, "Whether `--fail-on-new` lets it pass."),
        Field("message", TEXT, "What a failed test said."),
        Field("evidence", TEXT, "Why it has this verdict."),
        Field("owners", TEXTS, "Its owners, from CODEOWNERS."),
        Field("place", TEXT, "Its job and config, or its suite, device and shape."),
        Field("metric", TEXT, "The metric, unless it is a time."),
        Field("baseline", NUMBER, "Main's level."),
        Field("value", NUMBER, "What the run measured."),
        Field("unit", TEXT, "The unit of those two."),
        Field("test_file", TEXT, "A failed test's file."),
        Field("test_class", TEXT, "Its `classname`."),
        Field("test_name", TEXT, "Its own name."),
        Field("run_on", DAY, "The day on which the run began."),
        Field("run_key", TEXT, "Joins a run of tests to `runs`."),
        Field("row_number", COUNT, "Its place in the run's list, in which the worst come first."),
    ),
    key=(),
)

PYTHON_MARTS = (SHARD_PLANS, RUN_VERDICTS)
