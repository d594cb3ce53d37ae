"""`laptime split` gives each of today's files to one shard, whatever the plan knows."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from laptime.sharding.plan import Item, Plan, Shard
from laptime.sharding.splitting import split
from tests.support import LAPTIME

PARTS = st.sampled_from(["a", "b", "src", "tests", "x y", "é", "A", "com.shop"])
ENDS = st.sampled_from(["", ".py", ".java", "_test.go", ".test.js", "$Inner", "::Case"])
NAMES = st.builds(
    lambda root, parts, end: root + "/".join(parts) + end,
    st.sampled_from(["", "/work/"]),
    st.lists(PARTS, min_size=1, max_size=3),
    ENDS,
)
ITEMS = st.builds(
    Item, NAMES, st.floats(0, 1e4), st.booleans(), st.integers(1, 2), st.sampled_from([1, 1, 1, 2])
)
SHARDS = st.builds(Shard, st.lists(ITEMS, max_size=6), st.just(0))
PLANS = st.builds(Plan, st.lists(SHARDS, max_size=4), st.integers(1, 3))


def plan_of(*shards):
    return Plan([Shard([Item(name, 1) for name in names], len(names)) for names in shards], 1)


@settings(max_examples=300)
@given(st.lists(NAMES, max_size=20), st.integers(1, 5), st.none() | PLANS, st.randoms())
def test_the_shards_hold_each_file_once(names, count, plan, random):
    planned = [item.name for shard in (plan.shards if plan else []) for item in shard.items]
    names += random.sample(planned, len(planned) // 2)
    # Each shard lists the files for itself, in an order of its own.
    own = [split(random.sample(names, len(names)), count, plan).shards[i] for i in range(count)]
    assert sorted(name for shard in own for name in shard) == sorted(set(names))


@given(st.integers(0, 40), st.integers(1, 7))
def test_new_files_are_dealt_evenly_and_move_no_known_one(new_count, count):
    known = [[f"old_{shard}_{n}.py" for n in range(shard)] for shard in range(count)]
    new = [f"new_{number}.py" for number in range(new_count)]
    shards = split(new + [x for own in known for x in own], count, plan_of(*known)).shards
    assert [[name for name in shard if name not in new] for shard in shards] == known
    for dealt in (shards, split(new, count, None).shards):
        sizes = [len(set(shard) & set(new)) for shard in dealt]
        assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize(
    ("planned", "today"),
    [
        ("tests/test_{}.py", "./tests/test_{}.py"),
        ("tests/test_{}.py", "/home/runner/work/shop/tests/test_{}.py"),
        ("tests/test_{}.py", "api/tests/test_{}.py"),
        ("api/tests/test_{}.py", "tests/test_{}.py"),
        ("/old/machine/src/{}.test.js", "/new/runner/7/src/{}.test.js"),
        ("src/{}/index.test.js", "D:\\a\\shop\\src\\{}\\index.test.js"),
        ("test_{}", "test/test_{}.py"),
        ("example.org/shop/pkg/{}", "example.org/shop/pkg/{}"),
        ("example.org/shop/pkg/{}", "./pkg/{}"),
        ("example.org/shop/pkg/{}", "pkg/{}/main_test.go"),
        ("com.shop.{}.CartTest", "com.shop.{}.CartTest"),
        ("com.shop.{}.CartTest$Nested", "src/test/java/com/shop/{}/CartTest.java"),
        ("com.shop.{}.CartTest", "module-{0}/src/test/kotlin/com/shop/{0}/CartTest.kt"),
    ],
)
def test_a_file_is_found_under_another_spelling(planned, today):
    def spelt(pattern):
        return [[pattern.format(name) for name in shard] for shard in ("d", "bac")]

    names = sorted(name for shard in spelt(today) for name in shard)
    assert split(names, 2, plan_of(*spelt(planned))) == (spelt(today), 0)


def test_a_plan_for_other_shards_or_with_pieces_still_balances():
    pieces = [Item("long.py", 15, piece=number, pieces=2) for number in (1, 2)]
    short = [Item(f"{name}.py", 10) for name in "abc"]
    for plan in (
        Plan([Shard([*short, Item("long.py", 30)], 60)], 1),
        Plan([Shard([pieces[0], *short[:2]], 35), Shard([pieces[1], short[2]], 25)], 1),
    ):
        shards = split(["a.py", "b.py", "c.py", "long.py"], 2, plan).shards
        assert sorted(shards) == [["a.py", "b.py", "c.py"], ["long.py"]]


def command(listed, *arguments, status=0):
    done = subprocess.run([*LAPTIME, "split", *arguments], input=listed, capture_output=True)
    assert done.returncode == status, done.stderr
    return done.stdout, done.stderr.decode()


def test_a_list_as_any_tool_writes_it():
    listed = b"\xef\xbb\xbfb c.py\r\n\r\n./a.py\r\na.py\r\n\xff.py"
    assert command(listed, "--shard=1/1")[0] == b"./a.py\nb c.py\n\xff.py\n"


def test_the_runner_gets_the_files_and_an_empty_shard_starts_none():
    runner = ["--", sys.executable, "-c", "import sys; print(sys.argv[1:]); sys.exit(7)"]
    assert command(b"$(a) b.py", "--shard=1/2", *runner, status=7)[0] == b"['$(a) b.py']\n"
    assert command(b"a.py", "--shard=2/2", *runner)[0] == b""
    assert "Cannot run no-such" in command(b"a.py", "--shard=1/1", "--", "no-such", status=127)[1]


@pytest.mark.parametrize(
    ("listed", "arguments", "status", "cause"),
    [
        (b"\n", ["--shard=1/2"], 1, "lists no files"),
        ("a.py".encode("utf-16"), ["--shard=1/2"], 1, "must be UTF-8"),
        (b"a.py", ["--shard=0/2"], 2, "from 1 to N"),
        (b"a.py", ["--shard=1/2", "--plan=nowhere.json"], 1, "nowhere.json: No such file"),
        (b"a.py", ["--shard=1/2", f"--plan={__file__}"], 1, "is not a plan file"),
    ],
)
def test_what_could_lose_files_is_an_error(listed, arguments, status, cause):
    printed, said = command(listed, *arguments, status=status)
    assert printed == b"" and cause in said
