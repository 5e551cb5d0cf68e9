"""What is wrong with the contents of a source, in the user's terms, whichever reader found it."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from miner.errors import InputError

LONGEST_ROW = 2_000_000  # bytes
JOINED = "rows joined by quotes: "  # starts the error that the SQL of a text file raises
_BAD_VALUE = (
    r"(?i)Conversion Error|invalid input syntax|(malformed|invalid) JSON|JSON text"
    r"|Truncated incorrect|division by zero"
)


def too_long(name: str) -> InputError:
    return InputError(
        f"A row of {name} is longer than {LONGEST_ROW:,} bytes, the most in a text file. "
        "Look for a quote that is not closed, or save the file as Parquet."
    )


def not_decoded(name: str) -> InputError:
    return InputError(
        f"{name} is not text in the encoding it was read as. Name its encoding, such as "
        "--encoding cp1252 for a CSV from Excel; or if it is not text, its --input-format."
    )


@contextmanager
def readable(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise not_decoded(name) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {name}: {reason}") from None


class UnevenRowsError(InputError):
    """The rows of a file differ in length, as those of a file of baskets do."""


def uneven(row: int, name: str, *, more: bool) -> InputError:
    return UnevenRowsError(
        f"Row {row:,} of {name} has {'more' if more else 'fewer'} fields than the header. "
        "Mend the row, or check --delimiter, --header and --footer. For a file with a basket per "
        "row, pass --layout baskets without --basket and --item."
    )


def stray_quote(row: int | None, name: str) -> InputError:
    return InputError(
        f"{f'Row {row:,}' if row else 'A row'} of {name} has a stray quote, or a huge field. "
        'Within quotes, a quote is written "". Pass --quote none if quotes are plain characters, '
        "and check --delimiter."
    )


def joined_rows(first: str, name: str) -> InputError:
    return InputError(
        f"Quotes join several lines of {name} that each look like a row, from {first[:80]!r} on. "
        "Pass --quote none if the quotes are plain characters, or --quote double if it is one row."
    )


def blamed(message: str, files: Mapping[Path, str]) -> InputError | None:
    """A database's error as bad input, if it is that. `files` has the user's names for them."""
    name = next((name for path, name in files.items() if str(path) in message), None)
    reason = message.split("\n")[0][:400]
    any_file = " or ".join(list(dict.fromkeys(files.values()))[:3])
    if files and JOINED in reason:
        return joined_rows(reason.partition(JOINED)[2], any_file)
    if files and "does not support a full read" in message:  # a row outgrew a thread's buffer
        return too_long(name or any_file)
    if name is None or re.search("No space left|Out of Memory", reason):
        bad = re.search(_BAD_VALUE, reason)
        hint = " If a value in [ ] is no list, pass --separator ','." * ("json" in message.lower())
        return InputError(f"A value in the source cannot be read. {reason}{hint}") if bad else None
    if "Invalid unicode" in message or "UTF-8" in message:
        return not_decoded(name)
    if "Maximum line size" in message:
        return too_long(name)
    line = re.search(r"CSV Error on Line: (\d+)", message)
    if line and (fields := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", message)):
        return uneven(int(line[1]), name, more=int(fields[2]) > int(fields[1]))
    if "unterminated quote" in message or "state machine" in message:
        return stray_quote(int(line[1]) if line else None, name)
    for path, known in files.items():
        reason = reason.replace(str(path), known)
    reason = re.sub(r".*?Error: ", "", reason, count=1).rstrip(". ")
    return InputError(f"Cannot read {name}: {reason}. Check --input-format.")
