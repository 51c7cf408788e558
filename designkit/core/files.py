"""Reading and writing users' files: any common encoding in, and all or nothing out."""

import codecs
import os
import secrets
import shutil
from pathlib import Path

from designkit.core.errors import FileError

PathLike = str | os.PathLike[str]
MEGABYTE = 1_000_000
MOST_MEGABYTES = 100
"""Of a saved game, run or variant."""
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: PathLike, megabytes: int) -> bytes:
    file = Path(path).expanduser()
    try:
        if file.stat().st_size > megabytes * MEGABYTE:
            raise FileError(f"{file} is larger than {megabytes} MB, the most that designkit reads of such a file.")
        return file.read_bytes()
    except FileNotFoundError:
        raise FileError(f"There is no file {file}. Paths start from {Path.cwd()}.") from None
    except OSError as error:
        raise FileError(f"{file} cannot be read: {error.strerror}.") from None


def _unfenced(text: str) -> str:
    """Text pasted from a chat or a web page may keep its code fence. Blanking that keeps the line numbers."""
    first, _, rest = text.partition("\n")
    return "\n" + rest.rstrip()[:-3] if first.startswith("```") and rest.rstrip().endswith("\n```") else text


def decode(content: bytes, name: str) -> str:
    """Text as editors and spreadsheets save it, with "\\n" for every kind of line end."""
    encodings = [encoding for mark, encoding in _MARKS if content.startswith(mark)][:1]
    if not encodings and content[:200].count(0) > len(content[:200]) / 10:
        encodings = ["utf-16-le" if content[1:200:2].count(0) > content[:200:2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return _unfenced(text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a"))
    raise FileError(f"{name} is not text in an encoding that designkit knows. Save it again as UTF-8.")


def require_writable(path: PathLike, overwrite: bool, how: str = "overwrite=True") -> None:
    """Also for before long work, so that it is not done for nothing."""
    file = Path(path).expanduser()
    if file.is_dir():
        raise FileError(f"{file} is a folder. Give the file a name.")
    if file.exists() and not overwrite:
        raise FileError(f"{path} already exists. Choose another name, or use {how} to replace it.")
    if not file.resolve().parent.is_dir():
        raise FileError(f"{file} cannot be written: there is no folder {file.parent}.")


def write_atomically(path: PathLike, content: bytes, overwrite: bool = False) -> Path:
    file = Path(path).expanduser()
    require_writable(file, overwrite)
    target = file.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"{file} cannot be written: {error.strerror}.") from None
    return file
