"""The one decoder behind every reader of text files."""

import codecs
import os
from pathlib import Path

from liberty.errors import SceneError

# Room for a scene file of three million disks.
MOST_BYTES = 512 * 2**20

# UTF-32's marks come first, because one of them starts with one of UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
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


def _encoding(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside each digit and Latin letter.
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def decode(data: bytes) -> str:
    """The text, with "\\n" for every line end. What is not Unicode is taken as Windows-1252."""
    for start, what in NOT_TEXT.items():
        if data.startswith(start):
            raise SceneError(f"the file is {what}")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is not None:
            raise SceneError(
                f"the file is cut off or damaged: byte {error.start} is not valid {error.encoding}"
            ) from None
        text = data.decode("cp1252", errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x1a")  # a doubled mark; the end-of-file sign of DOS
    if "\0" in text:
        raise SceneError("the file is not text, or is damaged: it holds zero bytes")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```"):  # pasted with its Markdown fence; the line numbers stay
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    if not text or text.isspace():
        raise SceneError("the file is empty")
    return text
