"""Finding and checking devices. These start CUDA, so the fork server calls them only in a child."""

import importlib.metadata
import platform
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from .errors import Unsupported

LOCKED = "clocks set by the user"
# The bits of nvidia-smi's throttle mask that mean a slower clock under load.
_THROTTLES = {
    0x2: LOCKED,
    0x4: "power cap",
    0x8: "hardware slowdown",
    0x20: "thermal",
    0x40: "thermal",
    0x80: "power brake",
}


def gpu_count() -> int:
    import torch

    return int(torch.cuda.device_count()) if torch.cuda.is_available() else 0


def check(device: str, needs_torch: bool) -> dict[str, str | None]:
    """Prove that the device computes, and describe it."""
    versions = f"Python {platform.python_version()}"
    if device.startswith("cpu") and not needs_torch:
        return {"device": _cpu_name(), "versions": versions}
    import torch

    versions += f", torch {torch.__version__}, {_triton_version()}"
    if device.startswith("cpu"):
        return {"device": cpu_with_threads(), "versions": versions}
    if int(device.partition(":")[2]) >= gpu_count():
        raise Unsupported(f"torch {torch.__version__} sees no GPU {device}")
    torch.cuda.set_device(device)
    if torch.ones(8, device=device).sum().item() != 8:
        raise RuntimeError(f"{device} cannot add")
    if torch.version.hip:
        driver, toolkit = _amd_driver(), f"ROCm {torch.version.hip}"
    else:
        driver = _ask_nvidia_smi(torch.cuda.current_device(), "driver_version")
        toolkit = f"CUDA {torch.version.cuda}"
    name = torch.cuda.get_device_name(device)
    return {"device": name, "driver": driver, "versions": f"{versions}, {toolkit}"}


def cpu_with_threads() -> str:
    """The thread count changes CPU times as much as the model does."""
    import torch

    return f"{_cpu_name()}, {torch.get_num_threads()} threads"


def throttling(index: int) -> str | None:
    """Why a GPU is running slow right now: empty if it is not, None if that cannot be told."""
    with suppress(ValueError):
        mask = int(_ask_nvidia_smi(index, "clocks_throttle_reasons.active") or "", 16)
        return ", ".join(sorted({name for bit, name in _THROTTLES.items() if mask & bit}))
    return None


def _ask_nvidia_smi(index: int, field: str) -> str | None:
    import torch

    # By UUID: nvidia-smi's indexes ignore CUDA_VISIBLE_DEVICES.
    uuid = getattr(torch.cuda.get_device_properties(index), "uuid", None)
    command = ["nvidia-smi", f"--id=GPU-{uuid}", f"--query-gpu={field}", "--format=csv,noheader"]
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(command, text=True, timeout=10).strip()
    return None


def _amd_driver() -> str | None:
    with suppress(OSError):
        return Path("/sys/module/amdgpu/version").read_text().strip()
    return None


def _triton_version() -> str:
    # It ships under several names. Importing it would be slow, and can start CUDA.
    for name in ("triton", "pytorch-triton", "triton-rocm", "pytorch-triton-rocm", "flagtree"):
        with suppress(importlib.metadata.PackageNotFoundError):
            return f"Triton {importlib.metadata.version(name)}"
    return "no Triton"


def _cpu_name() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return f"cpu: {found[1]}"
    return f"cpu: {platform.machine()}"
