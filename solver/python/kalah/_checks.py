"""Arguments on their way to C++, which has narrower numbers than Python."""

import operator
import os

Path = str | os.PathLike[str]


def whole(name: str, number: int, least: int = -(2**31), most: int = 2**31 - 1) -> int:
    try:
        checked = operator.index(number)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {number!r}") from None
    if checked < least:
        raise ValueError(f"{name} must be at least {least}, not {checked}")
    if checked > most:
        raise ValueError(f"{name} must be at most {most}, not {checked}")
    return checked


def optional(name: str, number: int | None, least: int, most: int = 2**31 - 1) -> int | None:
    return None if number is None else whole(name, number, least, most)


def budget(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < 1e9:
        raise ValueError(f"seconds must be more than 0 and less than 1e9, not {seconds}")
    return seconds


def path(file: Path | None) -> bytes:
    encoded = b"" if file is None else os.fsencode(file)
    if b"\0" in encoded:
        raise ValueError(f"the path {file!r} holds a zero byte")
    return encoded
