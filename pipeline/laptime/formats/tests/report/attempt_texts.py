"""What one `<testcase>` says of each of its attempts."""

from dataclasses import dataclass, field, replace

from laptime.formats.tests.report.details import Part

OUTPUTS = {"system-out": "Standard output", "system-err": "Standard error"}


@dataclass(slots=True)
class _Attempt:
    failures: list[tuple[str, Part]] = field(default_factory=list)
    """Each one's message, and its trace."""
    outputs: list[Part] = field(default_factory=list)


class AttemptTexts:
    """A rerun holds its own output. All else in the case is of one further attempt."""

    def __init__(self) -> None:
        self._own = _Attempt()
        self._failed: list[_Attempt] = []
        self.open_rerun: _Attempt | None = None

    def add_failure(self, message: str, is_rerun: bool) -> Part:
        """Returns what takes its trace."""
        self.open_rerun = _Attempt() if is_rerun else None
        attempt = self.open_rerun or self._own
        if not attempt.failures:
            self._failed.append(attempt)
        attempt.failures.append((message, trace := Part()))
        return trace

    def add_output(self, tag: str) -> Part:
        (self.open_rerun or self._own).outputs.append(output := Part(OUTPUTS[tag]))
        return output

    def parts(self) -> list[Part]:
        has_reruns = any(attempt is not self._own for attempt in self._failed)
        parts = []
        for number, attempt in enumerate(self._failed, start=1):
            said = []
            for message, trace in attempt.failures:
                said += [trace] if message in trace.text else [Part(text=message), trace]
            said = [part for part in said if part.text.strip()] or [Part(text="(no message)")]
            if has_reruns:
                said[0] = replace(said[0], title=f"Failed try {number}")
            parts += said + attempt.outputs
        # CTest marks a failure only by the case's status. Playwright gathers all tries' output.
        return parts if self._own.failures else parts + self._own.outputs
