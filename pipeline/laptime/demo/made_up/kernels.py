"""Kernels on two devices, one of which a commit makes slower."""

import random
from collections.abc import Iterator

from laptime.demo.made_up.history import COMMITS_A_DAY, Night, chance

SUITE = "kernels"
SLOWER_KERNEL = "attention_forward"
# It lies between two nights, so the nightly results alone cannot name it.
SLOWING_COMMIT = 18 * COMMITS_A_DAY + 3
DEVICES = {"Made-up GPU A": 1.0, "Made-up GPU B": 0.62}
"""With what the base times are multiplied by on each."""

# Each kernel's base microseconds, and its peak memory in MiB.
_KERNELS = {
    SLOWER_KERNEL: (412, 768),
    "attention_backward": (1130, 1536),
    "matmul": (265, 384),
    "layer_norm": (31, 128),
    "softmax": (48, 256),
}
_SLOWER_BY = 1.18
_NOISE = 0.01
_HEADER = "suite,kernel,device,run_id,run_at,branch,commit,committed_at,mean_us,peak_memory (MiB)"


def time_us(kernel: str, device: str, commit_number: int, noise: random.Random) -> float:
    """One measurement."""
    base_us, _ = _KERNELS[kernel]
    is_slower = kernel == SLOWER_KERNEL and commit_number >= SLOWING_COMMIT
    return base_us * DEVICES[device] * (_SLOWER_BY if is_slower else 1) * noise.gauss(1, _NOISE)


def tables(nights: list[Night]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each night's CSV."""
    for night in nights:
        noise = chance("kernels", night.number)
        run = f"{night.run_id},{night.started_at},main,{night.commit},{night.committed_at}"
        rows = [
            f"{SUITE},{kernel},{device},{run},"
            f"{time_us(kernel, device, night.commit_number, noise):.2f},{memory_mib}"
            for device in DEVICES
            for kernel, (_, memory_mib) in _KERNELS.items()
        ]
        yield f"{night.run_id}/kernels.csv", "\n".join([_HEADER, *rows, ""]).encode()
