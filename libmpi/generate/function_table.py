"""Reads and checks libmpi/functions.def, whose first lines describe its format."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

FLAGS = {"large", "async", "extension", "c_only", "no_f08", "no_ierror"}
IMPLIED_LENGTH = re.compile(r"\*|PEERS|GROUP|INDEGREE|OUTDEGREE|NDIMS|MPI_MAX_\w+")

KIND = re.compile(r"kind (\w+) = (.+)")
SECTION = re.compile(r"\[(\S+)\] (.+)")
ROW = re.compile(r"(\d+) (MPIX?_\w+)\((.*)\)(?: -> (\w+))?((?: \w+)*)")
PARAMETER = re.compile(
    r"(?:(c_only|large_only) )?(?:(out|inout) )?(\w+)(?:<(.+)>)?(?:\[(.+)\])?(?: (\w+))?"
)


class TableError(Exception):
    """A mistake in the table."""


@dataclass(frozen=True)
class Kind:
    name: str
    c_type: str
    large_c_type: str


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    direction: str  # in, out or inout
    length: str | None
    restriction: str | None  # c_only or large_only


@dataclass(frozen=True)
class Function:
    id: int
    name: str
    parameters: list[Parameter]
    result: Kind
    flags: set[str]


@dataclass(frozen=True)
class Section:
    source: str
    title: str
    functions: list[Function] = field(default_factory=list)

    def is_in(self, abi: str) -> bool:
        if self.source.startswith("abi/"):
            return self.source.startswith(f"abi/{abi}/")
        return abi != "standard" or not self.source.startswith("legacy/")


# What a generator can print, by name. Each takes the table and the rest of the command line.
Outputs = dict[str, Callable[..., Iterator[str]]]


def print_output(outputs: Outputs, usage: str | None) -> None:
    """The main function of a generator."""
    if len(sys.argv) < 3 or sys.argv[2] not in outputs:
        sys.exit(usage)
    _, path, output, *rest = sys.argv
    try:
        print("\n".join(outputs[output](read_table(Path(path)), *rest)))
    except TableError as error:
        sys.exit(str(error))


def read_table(path: Path) -> list[Section]:
    kinds: dict[str, Kind] = {}
    sections: list[Section] = []
    taken: set[int | str] = set()
    for line_number, entry in entries(path.read_text()):
        try:
            if match := KIND.fullmatch(entry):
                kinds[match[1]] = make_kind(match[1], match[2].split(" | "))
            elif match := SECTION.fullmatch(entry):
                sections.append(Section(match[1], match[2]))
            elif sections and (match := ROW.fullmatch(entry)):
                function = parse_row(match, kinds)
                check_function(function, taken)
                taken |= {function.id, function.name}
                sections[-1].functions.append(function)
            else:
                raise TableError("this is not a kind, a section or a row of a section")
        except TableError as error:
            raise TableError(f"{path}:{line_number}: {error}") from None
    return sections


def entries(text: str) -> Iterator[tuple[int, str]]:
    """Each entry with the number of its first line. An indented line continues an entry."""
    text = re.sub(r"#.*", "", text)
    for match in re.finditer(r"^.*\S.*(\n +\S.*)*", text, re.MULTILINE):
        yield text.count("\n", 0, match.start()) + 1, " ".join(match[0].split())


def make_kind(name: str, c_types: list[str]) -> Kind:
    return Kind(name, c_types[0], c_types[-1])


def find_kind(name: str, kinds: dict[str, Kind]) -> Kind:
    if name not in kinds:
        raise TableError(f"there is no kind '{name}'")
    return kinds[name]


def parse_row(row: re.Match[str], kinds: dict[str, Kind]) -> Function:
    number, name, listed, result, flags = row.groups()
    parameters = [parse_parameter(text, kinds) for text in listed.split(", ") if text]
    result_kind = find_kind(result or "error_code", kinds)
    return Function(int(number), name, parameters, result_kind, set(flags.split()))


def parse_parameter(text: str, kinds: dict[str, Kind]) -> Parameter:
    match = PARAMETER.fullmatch(text)
    if not match:
        raise TableError(f"'{text}' is not a parameter")
    restriction, direction, kind_name, callbacks, length, name = match.groups()
    if kind_name == "callback" and callbacks:
        kind = make_kind(kind_name, [f"{callback}*" for callback in callbacks.split("|")])
    else:
        kind = find_kind(kind_name, kinds)
    return Parameter(name or kind_name, kind, direction or "in", length, restriction)


def check_function(function: Function, taken: set[int | str]) -> None:
    if function.name in taken:
        raise TableError(f"{function.name} has a row already")
    if function.id in taken or function.id == 0:
        raise TableError(f"id {function.id} is taken")
    if unknown := function.flags - FLAGS:
        raise TableError(f"there is no flag '{min(unknown)}'")
    names = [parameter.name for parameter in function.parameters]
    for parameter in function.parameters:
        length = parameter.length
        if length and length not in names and not IMPLIED_LENGTH.fullmatch(length):
            raise TableError(f"the length of {parameter.name}, '{length}', is not a parameter")
    widens = any(each.kind.c_type != each.kind.large_c_type for each in function.parameters)
    if widens != ("large" in function.flags):
        raise TableError("a row has the flag 'large' if, and only if, a kind in it has two types")
