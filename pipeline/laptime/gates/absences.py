"""What may explain that something which main has is not in the run."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from shlex import quote

from laptime.gates.checkout import Checkout
from laptime.gates.ledger import Verdict


@dataclass(frozen=True)
class Absences:
    allowed: tuple[str, ...] = ()
    """Globs for what is gone on purpose."""
    checkout: Checkout = field(default_factory=Checkout)
    expects_other_configs: bool = True
    """False where one config was asked for."""
    expects_other_devices: bool = True

    def allowance(self, *names: str) -> str | None:
        """In words, if a glob matches one of these names for the same thing."""
        for glob in self.allowed:
            if any(name == glob or fnmatchcase(name, glob) for name in names):
                return f"--allow-missing {quote(glob)} allows it"
        return None

    def judge(self, lack: str, name: str, *other_names: str) -> tuple[Verdict, str]:
        """The verdict and the evidence for what nothing else explains."""
        if allowance := self.allowance(name, *filter(None, other_names)):
            return "allowed", f"{lack}; {allowance}"
        return "missing", f"{lack}. {remedy(name)}"


def remedy(name: str) -> str:
    return f"If that is meant, give --allow-missing {quote(name)}"
