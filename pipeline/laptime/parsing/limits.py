"""Where input is refused for its size alone. Each limit is far above real use."""

from laptime.errors import BadInput

MAX_FILE_BYTES = 1 << 30
"""For one file, before and after decompression. Large traces and reports are about 200 MB."""

MAX_NESTING = 100
"""For JSON values and XML elements. Real files stay under ten."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(
            f"it holds more than {MAX_FILE_BYTES >> 20:,} MiB, the limit for one file. Split it."
        )
