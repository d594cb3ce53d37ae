"""`python <this folder> ...` loads the folder as a package, wherever it has been copied to."""

import importlib
import importlib.util
import sys
from pathlib import Path

folder = Path(__file__).resolve().parent
sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
spec = importlib.util.spec_from_file_location("laptime_worker", folder / "__init__.py")
assert spec
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("laptime_worker.main").main(sys.argv[1:])
