"""The one decoder behind every reader of text files."""

import json
import os
import statistics
from pathlib import Path

from liberty.errors import SceneError

# Room for a scene file of three million disks.
MOST_BYTES = 512 * 2**20

# The bytes at the start of a file that tell UTF-16 without a byte-order mark from 8-bit text.
HEAD_BYTES = 4096
# Palm OS's code page is Windows-1252 but for Ž, ž and ›, and has no undefined bytes. It takes any
# file, so Beautiful Soup never goes on to an XML declaration or to the guess of another package.
LEGACY_ENCODINGS = ("cp1252", "palmos")
# Beautiful Soup would log a warning for these.
EMPTY = (b"", *("\ufeff".encode(f"utf-{form}") for form in ("8", "16le", "16be", "32le", "32be")))

NOT_TEXT = {
    b"PK\x03\x04": "a zip archive; use Simulation.load for a saved run, or save a workbook as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save it as CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
}


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        data = bytearray()
        # A pipe has no size, so count while reading too.
        while max(size, len(data)) <= MOST_BYTES:
            if not (piece := file.read(2**20)):
                return bytes(data)
            data += piece
    raise SceneError(f"the file is larger than the limit of {MOST_BYTES // 2**20} MiB")


def _to_unicode(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and only files need it

    # `detect_encoding` is right only at a Latin letter or a digit, and a title may start with none.
    starts = range(0, min(len(data), HEAD_BYTES), 2)
    usual = statistics.mode(json.detect_encoding(data[i : i + 4]) for i in starts)
    decoded = UnicodeDammit(data, user_encodings=[usual, *LEGACY_ENCODINGS])
    if (marked := decoded.detector.sniffed_encoding) not in (None, decoded.original_encoding):
        raise SceneError(f"the file is cut off or damaged: it starts as {marked}, but is not valid")
    return decoded.unicode_markup or ""


def decode(data: bytes) -> str:
    """The text, with "\\n" for every line end. What is not Unicode is taken as Windows-1252."""
    for start, what in NOT_TEXT.items():
        if data.startswith(start):
            raise SceneError(f"the file is {what}")
    text = "" if data in EMPTY else _to_unicode(data)
    text = text.lstrip("\ufeff").rstrip("\x1a")  # a doubled mark; the end-of-file sign of DOS
    if "\0" in text:
        raise SceneError("the file is not text, or is damaged: it holds zero bytes")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```"):  # pasted with its Markdown fence; the line numbers stay
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    if not text or text.isspace():
        raise SceneError("the file is empty")
    return text
