"""`inbox/<project>/`: files dropped for the next run."""

from laptime import progress
from laptime.home import Home
from laptime.labels import DEFAULT, Labels
from laptime.sources.local import files_below, take_file
from laptime.store.intake import Intake


def drain(home: Home, intake: Intake) -> None:
    for path in progress.track("Reading the inbox", files_below(home.inbox)):
        parts = path.relative_to(home.inbox).parts
        project, name = (parts[0], "/".join(parts[1:])) if parts[1:] else (DEFAULT, parts[0])
        take_file(intake, path, name, Labels(project), "inbox")
        path.unlink()
