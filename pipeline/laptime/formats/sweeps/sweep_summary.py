"""zl_bench's `summary.csv`: a row for each case, or for an operator with none. Times are in ms."""

from laptime.core.schemas import LINE, SWEEP_RESULTS
from laptime.core.tabular import Record
from laptime.formats.format import Contents, sheet_format
from laptime.formats.parsing.sheet import Sheet
from laptime.formats.sweeps.flaggems import SUITE
from laptime.formats.sweeps.sweep_rows import microseconds, plain_dtype, plain_shape, sweep_contents

# By how a status begins. Anything else is a failure.
_STATUSES = {
    "passed": ("pass", "ok", "success", "complete"),
    "timeout": ("time",),
    "skipped": ("skip",),
    "dismissed": ("dismiss",),
    "unsupported": ("unsupported", "not"),
}
_TEXTS = ("repo", "op", "fgopname", "dtype", "rowstatus", "sizedetail", "opstatus", "notes")


def is_header(names: set[str]) -> bool:
    return {"op", "gemslat", "opstatus"} <= names


def read(sheet: Sheet) -> Contents:
    times = sheet.numbers(["torchlat", "gemslat"])
    results: dict[tuple[str, str], Record] = {}
    measurements = []
    for line, torch_ms, gems_ms, repo, op, name, dtype, row_status, size, stated, notes in zip(
        sheet.lines, *times.values(), *map(sheet.text, _TEXTS), strict=True
    ):
        word = (stated or row_status or "").lower()
        status = next((s for s, starts in _STATUSES.items() if word.startswith(starts)), "failed")
        operator = {LINE: line, "repo": repo or "", "op": op}
        results.setdefault((repo, op), {**operator, "status": status, "reason": notes})
        if gems_ms is not None or torch_ms is not None:
            is_good = (row_status or "success").lower().startswith(_STATUSES["passed"])
            time_ms, baseline_ms = (torch_ms, None) if gems_ms is None else (gems_ms, torch_ms)
            measurements.append(
                {
                    **operator,
                    "suite": f"{SUITE}/{repo}" if repo else SUITE,
                    "kernel": name or op,
                    "dtype": plain_dtype(dtype or ""),
                    "shape": plain_shape(size or ""),
                    "method": "torch" if gems_ms is None else "",
                    "time_us": microseconds(time_ms) if is_good else None,
                    "baseline_us": microseconds(baseline_ms),
                }
            )
    return sweep_contents(list(results.values()), measurements)


FORMAT = sheet_format("sweep-summary", SWEEP_RESULTS, is_header, read, ["op"], version=2)
