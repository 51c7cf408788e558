"""Reading and writing users' files: any common encoding in, and all or nothing out."""

import errno
import os
import re
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from designkit.base.cautions import SHARING, caution
from designkit.base.errors import FileError
from designkit.base.words import listed

PathLike = str | os.PathLike[str]
MEGABYTE = 1_000_000
MOST_MEGABYTES = 100
"""Of a saved game, run or variant."""
_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac_roman", "cp874", "cp932", "cp949", "big5"]
_ENCODINGS += ("gb18030", *(f"cp{page}" for page in range(1250, 1258)))
"""Those that spreadsheets and editors save in. A short sheet is too little to rule out the others."""
_FORMATS = frozenset(
    {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".json", ".jsonl", ".toml"}
    | {".yaml", ".yml", ".xml", ".parquet", ".feather", ".pkl", ".pickle", ".graphml", ".gexf", ".gml", ".dot"}
    | {".txt", ".md", ".html", ".htm", ".ipynb", ".py", ".pdf", ".docx", ".png", ".jpg", ".jpeg", ".svg", ".zip", ".gz"}
)
"""Endings that promise a format. Any other, as in "draft 1.2", is only part of a name."""
_REPLACE_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7)


def user_path(path: PathLike) -> Path:
    """A path as a person gave it, with ~/ expanded. Once it passes, asking whether it exists raises nothing."""
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str):
        raise FileError(f"A file is named by text or a Path, not {path!r:.60}.")
    if not text.strip():
        raise FileError("Give the file a name.")
    file = Path(text)
    if text == "~" or len(file.parts) > 1 or text == "~/":  # "~draft.json" is a file, not somebody's home.
        file = Path(os.path.expanduser(file))
    try:
        file.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except ValueError:
        raise FileError(f"{text!r:.80} holds a character that no file's name may have.") from None
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise FileError(f"The name {text:.40}… is too long for a file, at {len(text):,} characters.") from None
        reason = "a folder on the way to it cannot be entered" if error.errno == errno.EACCES else error.strerror
        raise FileError(f"{file} cannot be reached: {reason}.") from None
    return file


def require_ending(path: PathLike, what: str, *endings: str) -> str:
    """The name's ending, unless it promises another format than those of `endings`, the usual one first."""
    file = user_path(path)
    ending = file.suffix.lower().partition("#")[0]
    if ending in _FORMATS and file.suffix.lower() not in endings:
        choices = listed([each for each in endings if each not in (".txt", ".tab", ".xml")] or endings, "or")
        raise FileError(
            f"{what} is saved as {choices}, not as {file.suffix}. Name it {file.with_suffix(endings[0]).name}."
        )
    return ending


def read_bytes(path: PathLike, megabytes: int) -> bytes:
    file = user_path(path)
    try:
        status = file.stat()
        if stat.S_ISDIR(status.st_mode):
            raise FileError(f"{file} is a folder, not a file.")
        if status.st_size > megabytes * MEGABYTE:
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
    text = content.decode(errors="replace")
    if "\0" in text or text.encode() != content:  # UTF-8 needs no library, so a shipped game plays without one.
        import chardet

        encoding = chardet.detect(content, include_encodings=_ENCODINGS)["encoding"]
        text = content.decode(encoding, "replace") if encoding else "\0"
        if encoding and ("\ufffd" in text or not encoding.lower().startswith("utf")):
            example = next((word for word in re.split(r'[ \t\r\n,;|"]', text) if not word.isascii()), "")
            caution(
                f'{name} does not say what its encoding is. It was read as {encoding}, which gives "{example:.30}". '
                "That is a guess. Save it again as UTF-8 (in Excel, CSV UTF-8)."
            )
    if "\0" in text:
        raise FileError(f"{name} is not text in an encoding that designkit knows. Save it again as UTF-8.")
    return _unfenced(text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a"))


def require_writable(path: PathLike, overwrite: bool, how: str = "overwrite=True") -> None:
    """Also for before long work, so that it is not done for nothing."""
    file = user_path(path)
    if file.is_dir():
        raise FileError(f"{file} is a folder. Give the file a name.")
    if file.exists() and not overwrite and SHARING not in os.environ:
        raise FileError(f"{path} already exists. Choose another name, or use {how} to replace it.")
    if not file.resolve().parent.is_dir():
        raise FileError(f"{file} cannot be written: there is no folder {file.parent}.")
    if not os.access(file.resolve().parent, os.W_OK):
        raise FileError(f"{file} cannot be written: its folder is read-only.")


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses for as long as a virus scanner or a synced folder holds either file."""
    for pause in _REPLACE_PAUSES:
        try:
            draft.replace(target)
            return
        except OSError as error:
            if not isinstance(error, PermissionError) and error.errno != errno.EBUSY:
                raise
            time.sleep(pause)
    draft.replace(target)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """For all the work of making a file, since a library's temporary files can be refused too."""
    try:
        yield
    except OSError as error:
        raise FileError(f"{path} cannot be written: {error.strerror or error}.") from None


def write_atomically(path: PathLike, content: bytes, overwrite: bool = False) -> Path:
    file = user_path(path)
    require_writable(file, overwrite)
    if SHARING in os.environ and file.exists() and not overwrite:  # The designer's own run of that cell wrote it.
        return file
    target = file.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    with writing(file):
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    return file
