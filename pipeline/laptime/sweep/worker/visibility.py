"""Which physical GPU a device is, and how to show a command only that one."""

import os

# On ROCm the first overrides the second.
_VARIABLES = ("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")


def number_as_nvidia_smi_does() -> None:
    """CUDA's own order is fastest first, so that `cuda:0` need not be nvidia-smi's GPU 0."""
    os.environ.setdefault("CUDA_DEVICE_ORDER", "PCI_BUS_ID")


def physical_id(device: str) -> str | None:
    """An index or a UUID; None for the CPU."""
    kind, _, index = device.partition(":")
    if kind != "cuda":
        return None
    visible = next(filter(None, map(os.environ.get, _VARIABLES)), None)
    return visible.split(",")[int(index)].strip() if visible else index


def only(device: str) -> dict[str, str]:
    gpu = physical_id(device)
    names = [name for name in _VARIABLES if name in os.environ or name.startswith("CUDA")]
    return dict.fromkeys(names, gpu) if gpu else {}


def name_when_alone(device: str) -> str:
    """What a command that sees `only` this device must call it."""
    return "cuda:0" if physical_id(device) else device
