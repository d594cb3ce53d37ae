"""Whether `report/index.html` still says what a new one would."""

from laptime.core import clock
from laptime.core.files import has_text
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.intake.sources.state import all_states
from laptime.warehouse.publish import generations

FILE = ".made-from"


def made_from(home: Home) -> str:
    """The page tells how old the data is and how the sources fare, so those count too."""
    sources = [(state.name, state.condition, state.error) for state in all_states(home)]
    return short_hash(generations.current(home), clock.today(), sources)


def is_current(home: Home) -> bool:
    is_same = has_text(home.report / FILE, made_from(home))
    return is_same and home.report_page.exists() and home.report_data.exists()
