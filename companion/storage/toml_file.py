"""Reads the TOML files that people edit, however their editor saved them, and says where a mistake is."""

import difflib
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from errors import InputError

LARGEST = 64 * 1024
MOST_LINES, LONGEST_LINE = 2000, 1000  # tomllib's time grows with the square of a name's length
LONGEST_QUOTE = 60  # of the file's own words in a message
VERSION = 1
ENCODINGS = ["utf-8", "cp1252"]  # in this order, unless a byte-order mark says otherwise. Guessing misreads short files
LONGEST_MARK = 3  # bytes, which is all that an empty file may hold
PRIVATE = r"(?is)(?<=:/).*|[^\s\"'=]*@.*|(?<=pass).*?[=:].*"  # what may be a password, since messages are logged
ADDED_SUFFIXES = r"(\.toml)*(\.(txt|rtf|docx?|odt))?"  # by editors, on machines that hide them
Model = TypeVar("Model", bound=BaseModel)

# By pydantic's type of error, and by tomllib's message followed by the line.
CAUSES = {
    "int_type": "write a whole number, without quotes",
    "bool_type": "write true or false, without quotes",
    "string_type": "write it in quotes",
    "string_too_short": "it is empty",
    "tuple_type": "it is a list: write [a, b], or [[{name}]] above each entry",
    "model_type": "it has settings of its own: write them in {{ }} or under a heading",
    "dict_type": "it is a heading: write [{name}]",
    "too_short": "give at least {min_length}, not {actual_length}",
    "too_long": "give at most {max_length}",
}
SYNTAX_CAUSES = {
    r"^Cannot (overwrite|declare)|^Duplicate": "this name is given twice",
    r"^(Invalid|Expected|Illegal|Unclosed).*\n[^#]*[\u2018-\u201e]": 'write straight quotes ("), not curly ones',
    r"\n\{\\rtf": "save the file as plain text",
    r"^(Invalid hex|Unescaped)": "write a path with /, or in single quotes",
    r"^Invalid value": "a value is missing here, or is a word without its quotes",
    r"^Invalid statement": "a line is name = value, a [heading] or a # comment",
    r"^Expected newline": "write one value: a plain number, words in quotes, or a [list]",
    r"^Unclosed array": "a list lacks a comma or its ], here or just above",
    r"^(Unterminated string|Illegal character '\\n')": "a closing quote is missing",
}


def _known_version(version: int) -> int:
    if version > VERSION:
        raise ValueError(f"the file is for a newer Bomb Companion; this one reads version {VERSION}")
    return version


Version = Annotated[int, Field(ge=1), AfterValidator(_known_version)]


def _mistake(path: Path, line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def _short(words: str) -> str:
    words = re.sub(PRIVATE, "...", words)
    return "".join(filter(str.isprintable, words[:LONGEST_QUOTE])) + "..." * (len(words) > LONGEST_QUOTE)


def _lines(path: Path) -> list[str]:
    from bs4.dammit import UnicodeDammit  # only now, since it takes 6 MB and many tables have no file of their own

    try:
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            raise InputError(f"{path} is a folder or a device; put a text file in its place")
        with path.open("rb") as file:
            raw = file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > LARGEST:
        raise InputError(f"{path} is larger than {LARGEST // 1024} kB")
    if len(raw) <= LONGEST_MARK:
        return []
    text = UnicodeDammit(raw, user_encodings=ENCODINGS).unicode_markup
    lines = str(text).replace("\N{NO-BREAK SPACE}", " ").rstrip().splitlines()
    for number, line in enumerate(lines, 1):
        if number > MOST_LINES or len(line) > LONGEST_LINE:
            raise _mistake(path, number, f"a file has at most {MOST_LINES} lines of {LONGEST_LINE} characters")
    return [line.lower() if re.match(r"(?i)\s*[\w-]+\s*=\s*(true|false)\b", line) else line for line in lines]


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        tidy = {re.sub(r"^0+\B", "", key).lower().replace("-", "_"): _tidied(item) for key, item in value.items()}
        if len(tidy) < len(value):
            raise ValueError("this name is given twice, in different spellings")
        return tidy
    if isinstance(value, list):
        return tuple(map(_tidied, value))
    if isinstance(value, str) and "\0" in value:
        raise ValueError("no name or path holds that character")
    return value.strip() if isinstance(value, str) else value


def _parsed(lines: list[str]) -> Any:
    try:
        return _tidied(tomllib.loads("\n".join(lines) + "\n"))
    except RecursionError:
        raise ValueError("this is nested too deeply") from None


def _first_line(lines: list[str], holds: Callable[[Any], bool]) -> int:
    """From which the file's beginning passes that test or cannot be tidied. tomllib itself keeps no places."""

    def is_reached(count: int) -> bool:
        for closing in "", "]", '"""':  # the cut may fall inside a list or a text
            try:
                with suppress(tomllib.TOMLDecodeError):
                    return holds(_parsed([*lines[:count], closing]))
            except ValueError:
                return True
        return False

    return 1 + bisect_left(range(1, len(lines)), True, key=is_reached)


def _depth(value: Any, location: tuple[int | str, ...]) -> int:
    """How far a path such as ("level", 2, "wires") leads."""
    with suppress(LookupError, TypeError):
        return 1 + _depth(value[location[0]], location[1:])
    return 0


def _syntax_mistake(path: Path, lines: list[str], error: ValueError) -> InputError:
    if isinstance(error, tomllib.TOMLDecodeError):
        cause, _, place = str(error).rpartition(" (at ")
        number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
    else:
        cause = str(error)
        number = _first_line(lines, lambda _: False)
    line = lines[number - 1].strip()
    plain = (words for pattern, words in SYNTAX_CAUSES.items() if re.search(pattern, f"{cause}\n{line}"))
    return _mistake(path, number, f"{_short(line)}: {next(plain, cause[:1].lower() + cause[1:])}")


def _unknown(name: str, value: object, model: type[BaseModel]) -> str:
    schema = model.model_json_schema()
    parts = schema, *schema.get("$defs", {}).values()
    known = {key: field for part in parts for key, field in part.get("properties", {}).items()}
    if name in known:
        return f"{name} does not belong under this heading"
    alike = (key for key, field in known.items() if "$ref" not in field or isinstance(value, dict))
    close = difflib.get_close_matches(name, alike, 1)
    return f"there is no setting {_short(name)!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def _complaint(error: Any, model: type[BaseModel]) -> str:
    name = next(part for part in reversed(error["loc"]) if isinstance(part, str))
    value = error["input"]
    if error["type"] == "extra_forbidden":
        return _unknown(name, value, model)
    if error["type"] == "missing":
        return f"{name} is missing"
    words = CAUSES.get(error["type"])
    cause = words.format(name=name, **error.get("ctx", {})) if words else error["msg"].removeprefix("Value error, ")
    if name == "[key]":  # the name itself is at fault
        return f"{_short(str(value))}: {cause}"
    is_quoted = not isinstance(value, dict | tuple) and name != "password"
    return f"{name}: {cause}" if not is_quoted else f"{name} = {_short(repr(value))}: {cause}"


def load(path: Path, model: type[Model]) -> Model:
    lines = _lines(path)
    try:
        written = _parsed(lines)
    except ValueError as error:
        raise _syntax_mistake(path, lines, error) from None
    try:
        return model.model_validate(written, strict=True)  # or true would count as 1
    except ValidationError as invalid:
        # A newer version explains unknown names, and a mistyped name explains a missing one.
        first = min(invalid.errors(), key=lambda e: (e["loc"] != ("version",), e["type"] != "extra_forbidden"))
    depth = _depth(written, first["loc"])
    line = _first_line(lines, lambda part: _depth(part, first["loc"]) == depth)
    raise _mistake(path, line, _complaint(first, model))


def own(data: Path | None, name: str) -> Path | None:
    """That file of the data folder, in any letter case. One that was plainly meant for it is never passed over."""
    pattern = rf"(?i)\s*{Path(name).stem}{ADDED_SUFFIXES}\s*"
    try:
        meant = sorted(path for path in (data.iterdir() if data else ()) if re.fullmatch(pattern, path.name))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {data}: {error.strerror}") from None
    if len(meant) > 1:
        raise InputError(f"{meant[0]} and {meant[1].name} both stand for {name}; keep one, under that name")
    if meant and meant[0].name.lower() != name:
        raise InputError(f"{meant[0]} is misnamed; save it as plain text under the name {name}, or move it away")
    return meant[0] if meant else None


def own_or_shipped(data: Path | None, shipped: Path, model: type[Model]) -> Model:
    if path := own(data, shipped.name):
        return load(path, model)
    return model.model_validate(_parsed(shipped.read_text("utf-8").splitlines()), strict=True)
