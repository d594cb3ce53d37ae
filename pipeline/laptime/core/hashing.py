"""Short ids that depend only on what they stand for."""

import hashlib
import json


def short_hash(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
