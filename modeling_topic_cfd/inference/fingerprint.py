"""What a checkpoint is known by in the caches."""

from pathlib import Path

import xxhash

# Training leaves results and logs in the same folder. They change no prediction.
_DECIDING = ("config.json", "model*.safetensors*", "*token*", "vocab*", "merges.txt", "*.model")


def fingerprint(checkpoint: Path, members: str = "") -> str:
    """Of the contents, since a size and a time stamp can outlast a change."""
    digest = xxhash.xxh3_128(members.encode())
    for path in sorted({path for pattern in _DECIDING for path in checkpoint.glob(pattern) if path.is_file()}):
        digest.update(path.name.encode())
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
