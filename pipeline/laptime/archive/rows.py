"""`archive/rows/<table>/<load>.parquet`: the validated rows of each archived file.

They are a cache. Rows that are missing, damaged or out of date are read from the bytes again.
"""

from collections.abc import Mapping
from pathlib import Path

from laptime.core.files import replacing
from laptime.core.home import Home


class Rows:
    def __init__(self, home: Home) -> None:
        self.folder = home.archive / "rows"

    def path(self, table_name: str, load_id: str) -> Path:
        return self.folder / table_name / f"{load_id}.parquet"

    def ids(self, table_name: str) -> set[str]:
        return {path.stem for path in (self.folder / table_name).glob("*.parquet")}

    def add(self, load_id: str, parquet_by_table: Mapping[str, bytes]) -> None:
        for table_name, parquet in parquet_by_table.items():
            with replacing(self.path(table_name, load_id), is_durable=False) as scratch:
                scratch.write_bytes(parquet)

    def remove(self, load_id: str) -> None:
        for path in self.folder.glob(f"*/{load_id}.parquet"):
            path.unlink(missing_ok=True)
