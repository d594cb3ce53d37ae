"""laptime's times are all UTC, and are stored without a zone."""

from datetime import UTC, date, datetime, timedelta

# A time that names no zone may be this far ahead, and yet be right where it was written.
WIDEST_ZONE = timedelta(hours=14)
# A file that is dated further ahead is held. A nearer date gives way to that of its arrival.
FAR_AHEAD = timedelta(days=7)


def now() -> datetime:
    return as_utc(datetime.now(UTC))


def today() -> date:
    return now().date()


def as_utc(moment: datetime) -> datetime:
    """A time with no zone is taken to be UTC already."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def midnight(day: date) -> datetime:
    return datetime.combine(day, datetime.min.time())
