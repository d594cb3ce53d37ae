"""The failures that users see as one message, with no traceback."""


class LaptimeError(Exception):
    """Something that the user can put right. The message says what, and how."""


class BadInput(LaptimeError):
    """A fault inside one file. Whoever knows the file's name adds it to the message."""

    def __init__(self, cause: str, place: str | None = None) -> None:
        super().__init__(f"{place}: {cause}" if place else cause)


class UnknownFormat(BadInput):
    """A file that is sound as far as we can tell, but is nothing that laptime reads."""


def shown(value: object, limit: int = 80) -> str:
    """A user's value as it should appear in a message: quoted, and cut if it is long."""
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
