"""What may explain that something which main has is not in the run."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from shlex import quote

from laptime.gates.checkout import Checkout


@dataclass(frozen=True)
class Absences:
    allowed: tuple[str, ...] = ()
    """Globs for what is gone on purpose."""
    checkout: Checkout = field(default_factory=Checkout)
    expects_other_configs: bool = True
    """False where one config was asked for."""

    def allowance(self, *names: str) -> str | None:
        """In words, if a glob matches one of these names for the same thing."""
        for glob in self.allowed:
            if any(name == glob or fnmatchcase(name, glob) for name in names):
                return f"--allow-missing {quote(glob)} allows it"
        return None


def remedy(name: str) -> str:
    return f"If that is meant, give --allow-missing {quote(name)}"
