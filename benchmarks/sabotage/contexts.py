"""What else is going on while a pull request is tested. Each context is a project of its own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Leg:
    """Of a matrix. Without a matrix there is one."""

    config: str | None = None
    is_red: bool = False
    """Whether main fails a test here."""


@dataclass(frozen=True)
class Context:
    name: str
    legs: tuple[Leg, ...] = (Leg(),)
    has_quarantine: bool = False
    is_flaking: bool = False
    """Whether the quarantined test fails in the pull request's run."""
    is_sharded: bool = False
    is_retried: bool = False
    """A test that is not in quarantine fails once, and the jobs that failed are run again."""

    @property
    def is_main_red(self) -> bool:
        return any(leg.is_red for leg in self.legs)


CONTEXTS = (
    Context("nothing"),
    Context("a red main", (Leg(is_red=True),)),
    Context("a flake", has_quarantine=True, is_flaking=True),
    Context("a quiet flake", has_quarantine=True),
    Context("shards", is_sharded=True),
    Context("a flake and shards", has_quarantine=True, is_flaking=True, is_sharded=True),
    Context("legs with the same labels", (Leg(), Leg())),
    Context("legs with configs", (Leg("old"), Leg("new"))),
    Context("a main that is red on one leg", (Leg("old", is_red=True), Leg("new"))),
    Context("a retry", is_retried=True),
    Context(
        "all at once",
        (Leg("old", is_red=True), Leg("new", is_red=True)),
        has_quarantine=True,
        is_flaking=True,
        is_sharded=True,
        is_retried=True,
    ),
)
