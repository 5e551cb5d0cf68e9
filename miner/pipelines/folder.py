"""Writes an export's files into a user's project, and never over a file that the user wrote."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from miner.errors import InputError
from miner.writers.file import replacing


def write_folder(folder: Path, name: str, files: Mapping[str, str]) -> None:
    """Replaces the files of an earlier export under this name. Each starts with its own hash."""
    wanted = {folder / file: _signed(name, file, text) for file, text in files.items()}
    try:
        earlier = [path for path in folder.rglob(f"{name}[_.]*") if _start(name) in _text(path)]
        for path in sorted({*earlier, *filter(Path.exists, wanted)}):
            if _text(path) != _signed(name, path.name, _text(path).partition("\n")[2]):
                raise InputError(
                    f"{path} is not as an export left it. Move it away, or choose another --output."
                )
        for path, text in wanted.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(text.encode())
        for path in set(earlier) - set(wanted):
            path.unlink()
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


def _start(name: str) -> str:
    return f"Written by `miner export dbt --name {name}`"


def _signed(name: str, file: str, text: str) -> str:
    lines = "\n".join(text.splitlines())  # Git may change their ends
    mark = f"{_start(name)}, checksum {sha256(lines.encode()).hexdigest()[:12]}."
    return f"# {mark}\n{text}" if file.endswith(".yml") else f"{{# {mark} #}}\n{text}"
