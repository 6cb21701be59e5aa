"""emheap's link flag: emcc app.c --use-port=PATH/emheap.py[:option=value...]"""

import importlib.util
import sys
from pathlib import Path

# emcc loads a port as a single file. This imports src/port as a package without touching sys.path,
# where emheap's module names could hide emcc's own.
_package = Path(__file__).resolve().parent / "src" / "port" / "__init__.py"
_spec = importlib.util.spec_from_file_location("emheap_port", _package)
assert _spec and _spec.loader
sys.modules[_spec.name] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[_spec.name])

# emcc looks for a port's functions among the globals of this file.
globals().update(importlib.import_module("emheap_port.port").Port().interface())
