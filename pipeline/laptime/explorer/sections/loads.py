"""How fresh the data is, and which files were refused or came with a warning."""

from laptime.core.records import Record
from laptime.explorer.source import ProjectMarts

_FORMATS = """
    select format, count(*) as files, sum(row_count) as rows, max(measured_on) as newest
    from loads where project = $project and status = 'loaded'
    group by all order by newest desc, format
"""
_WITH_A_MESSAGE = """
    select file_name, arrived_at, status, message from loads
    where project = $project and message is not null order by arrived_at desc, load_id
"""


def read(source: ProjectMarts) -> Record:
    return {"formats": source.rows(_FORMATS), "messages": source.rows(_WITH_A_MESSAGE)}
