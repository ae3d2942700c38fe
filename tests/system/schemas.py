"""The protocol's messages, compiled from proto/ for Python as this is imported."""

import importlib
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[2] / "proto"


def _compile() -> SimpleNamespace:
    files = [path.relative_to(ROOT) for path in sorted(ROOT.glob("drover/v1/*.proto"))]
    names = {}
    with tempfile.TemporaryDirectory(prefix="drover-proto-") as folder:
        subprocess.run(["protoc", f"--python_out={folder}", *files], cwd=ROOT, check=True)
        sys.path.insert(0, folder)
        for file in files:
            names.update(vars(importlib.import_module(f"drover.v1.{file.stem}_pb2")))
        sys.path.remove(folder)
    return SimpleNamespace(**names)


# Every message, enum and enum value, by its own name.
wire = _compile()
