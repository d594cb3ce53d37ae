from laptime.cli.options import HomeOption
from laptime.cli.output import print_section
from laptime.core.home import Home
from laptime.core.text import counted

_FILES_SHOWN = 10


def status(home: HomeOption = None) -> None:
    """Show what is published, what is pending, and what was refused or warned of."""
    from laptime.orchestration.home_state import read_status

    folder = Home.find(home)
    state = read_status(folder)
    published = f"{state.published_at:%Y-%m-%d %H:%M} UTC" if state.published_at else "never"
    print(f"Home:      {folder.root}")
    print(f"Published: {published}")
    remedy = "; `laptime run` loads them" if state.pending_files else ""
    print(f"Pending:   {counted(state.pending_files, 'file')}{remedy}")
    if state.is_upload_due:
        print("Bucket:    behind what is published here; `laptime run` uploads it")
    print_section("Data", state.data)
    print_section(
        "Sources",
        [
            {"source": s.name, "state": s.condition, "last_pulled": s.pulled_at, "error": s.error}
            for s in state.sources
        ],
    )
    print_section(
        f"Refused: {counted(len(state.refusals), 'file')} in {folder.rejected}, newest first",
        [
            {"id": r.refusal_id, "when": r.refused_at, "file": r.name, "reason": r.reason}
            for r in state.refusals[::-1][:_FILES_SHOWN]
        ],
    )
    print_section(
        f"Warnings: {counted(len(state.warned), 'file')}, newest first. The mart `loads` has all.",
        state.warned[:_FILES_SHOWN],
    )
