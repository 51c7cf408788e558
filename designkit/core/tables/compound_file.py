"""One stream out of a compound file, the container of an .xls workbook."""

import struct

_LAST_SECTOR = 0xFFFFFFF9
_SMALL_SECTOR = 64


def _numbers(data: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(data) // 4}I", data))


def _chain(data: bytes, size: int, following: list[int], sector: int) -> bytes:
    pieces: dict[int, bytes] = {}
    while sector <= _LAST_SECTOR:
        if sector in pieces:
            raise ValueError("its sectors run in a circle")
        pieces[sector], sector = data[sector * size : (sector + 1) * size], following[sector]
    return b"".join(pieces.values())


def stream_in(content: bytes, *names: str) -> bytes:
    """Raises ValueError, LookupError or struct.error if the file is damaged or has none of these streams."""
    size = 1 << min(content[30], 12)
    body = content[size:]
    directory_at, _, small_below, small_table_at, _, more_at = _numbers(content[48:72])
    table_sectors = _numbers(content[76:512])
    while more_at <= _LAST_SECTOR and len(table_sectors) < len(body) // size:
        *more, more_at = _numbers(body[more_at * size : (more_at + 1) * size])
        table_sectors += more
    following = _numbers(b"".join(body[at * size : (at + 1) * size] for at in table_sectors))
    directory = _chain(body, size, following, directory_at)
    entries = [directory[at : at + 128] for at in range(0, len(directory), 128)]
    named = {entry[:64].decode("utf-16-le", "replace").partition("\0")[0].lower(): entry for entry in entries[::-1]}
    found = [named[name.lower()] for name in names if name.lower() in named]
    if not found:
        raise ValueError("it has a password, or is another kind of document")
    start, length = _numbers(found[0][116:124])
    if length >= small_below:
        return _chain(body, size, following, start)[:length]
    small_body = _chain(body, size, following, _numbers(entries[0][116:120])[0])
    return _chain(small_body, _SMALL_SECTOR, _numbers(_chain(body, size, following, small_table_at)), start)[:length]
