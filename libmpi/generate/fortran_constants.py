"""The constants and derived types of mpif.h and the modules. The values are those of an mpi.h."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from fortran_forms import HANDLE_TYPES, NOTICE

ABIS = Path(__file__).parent.parent / "abi"
HANDLE = re.compile(rf"#define (MPIX?_\w+) \(\(({'|'.join(HANDLE_TYPES)})\)( & )?(\w+)\)")
INTEGER = re.compile(r"#define (MPIX?_\w+) \(?(-?\d\w*|MPI_ERR_\w+)\)?( +/\*.*)?$", re.MULTILINE)
OFFSET = re.compile(r"#define (MPI_\w+) \(\(MPI_Offset\) (- \d+)\)")
KINDS = {"ADDRESS": 8, "COUNT": 8, "OFFSET": 8, "INTEGER": 4}
COMPARISONS = {"equal": "==", "differ": "/="}

# The type and the shape of each, in mpif.h and in mpi_f08.
SENTINELS = {
    **dict.fromkeys(["bottom", "in_place", "buffer_automatic"], [("INTEGER", "")] * 2),
    "status_ignore": [("INTEGER", "(MPI_STATUS_SIZE)"), ("TYPE(MPI_Status)", "")],
    "statuses_ignore": [("INTEGER", "(MPI_STATUS_SIZE, 1)"), ("TYPE(MPI_Status)", "(1)")],
    **dict.fromkeys(["errcodes_ignore", "unweighted", "weights_empty"], [("INTEGER", "(1)")] * 2),
    "argv_null": [("CHARACTER", "(1)")] * 2,
    "argvs_null": [("CHARACTER", "(1, 1)")] * 2,
}


def c_integers(mpi_h: str) -> dict[str, int]:
    values: dict[str, int] = {}
    for name, text, _ in INTEGER.findall(mpi_h):
        values[name] = values[text] if text in values else int(text, 0)
    return values


def integers(mpi_h: str) -> Iterator[tuple[str, int]]:
    yield from ((f"MPI_{name}_KIND", kind) for name, kind in KINDS.items())
    for name, value in c_integers(mpi_h).items():
        if name == "MPI_F_STATUS_SIZE":
            yield "MPI_STATUS_SIZE", value
        elif name.startswith("MPI_F_"):  # An index into a status.
            yield name.replace("_F_", "_"), value + 1
        elif name.startswith("MPI_MAX_"):  # Section 19.3.9: a string has no terminator.
            yield name, value - 1
        elif not name.startswith("MPI_T_"):
            yield name, value


def handles(mpi_h: str) -> Iterator[tuple[str, str, int]]:
    """The name, the type and the number of each. Open MPI's are addresses, with numbers apart."""
    defined = HANDLE.findall(mpi_h)
    objects = {name: value for name, _, is_address, value in defined if is_address}
    lists = re.findall(
        r"\[\] = \{(.*?)\}", (ABIS / "openmpi/numbered_handles.hpp").read_text(), re.S
    )
    numbers = {
        objects.get(name): number
        for names in lists
        for number, name in enumerate(re.findall(r"\w+", names))
    }
    for name, handle, is_address, value in defined:
        if not is_address:
            yield name, handle, (int(value, 0) + 2**31) % 2**32 - 2**31
        elif value in numbers:
            yield name, handle, numbers[value]


def constants(mpi_h: str, is_f08: bool) -> Iterator[str]:
    for name, value in integers(mpi_h):
        yield f"      INTEGER, PARAMETER :: {name} = {value}"
    for name, digits in OFFSET.findall(mpi_h):
        yield f"      INTEGER(8), PARAMETER :: {name} = {digits.replace(' ', '')}"
    for name, handle, number in handles(mpi_h):
        if is_f08:
            yield f"      TYPE({handle}), PARAMETER :: {name} = {handle}({number})"
        else:
            yield f"      INTEGER, PARAMETER :: {name} = {number}"


def sentinel_places(abi: str) -> list[tuple[str, int, str, str]]:
    """For each: its common block, its offset in that, its name, and its symbol in mpi_f08."""
    if abi != "mpich":
        return [(f"mpi_fortran_{name}", 0, name, f"mpi_fortran_{name}_") for name in SENTINELS]
    row = r"^SENTINEL\((\w+), (\w+)_(?: \+ (\d+))?, (\w+)\)"
    rows = re.findall(row, (ABIS / "mpich/sentinels.def").read_text(), re.MULTILINE)
    return sorted((block, int(offset or 0), name, symbol) for name, block, offset, symbol in rows)


def sentinels(abi: str, is_f08: bool) -> Iterator[str]:
    for block, _, name, symbol in sentinel_places(abi):
        kind, shape = SENTINELS[name][is_f08]
        variable = f"MPI_{name.upper()}"
        if is_f08:
            yield f"{kind}, BIND(C, NAME='{symbol}'), TARGET :: &\n  {variable}{shape}"
        else:
            yield f"      {kind} {variable}{shape}"
            yield f"      COMMON /{block.upper()}/ {variable}"


def status_type(mpi_h: str) -> Iterator[str]:
    values = c_integers(mpi_h)
    before = values["MPI_F_SOURCE"]
    fields = [
        "integer(c_int) :: MPI_SOURCE, MPI_TAG, MPI_ERROR",
        f"integer(c_int), private :: MPI_internal({values['MPI_F_STATUS_SIZE'] - 3})",
    ]
    yield "type, bind(C), public :: MPI_Status"
    yield from (f"  {field}" for field in (reversed(fields) if before else fields))
    yield "end type"


def handle_types() -> Iterator[str]:
    yield f"! {NOTICE}"
    for handle in HANDLE_TYPES:
        yield f"type, bind(C), public :: {handle}"
        yield "  integer(c_int) :: MPI_VAL"
        yield "end type"
    for name, operator in COMPARISONS.items():
        yield f"interface operator({operator})"
        yield from (f"  module procedure {handle}_{name}" for handle in HANDLE_TYPES)
        yield "end interface"


def handle_operators() -> Iterator[str]:
    yield f"! {NOTICE}"
    for handle in HANDLE_TYPES:
        for name, operator in COMPARISONS.items():
            yield f"elemental logical function {handle}_{name}(a, b)"
            yield f"  type({handle}), intent(in) :: a, b"
            yield f"  {handle}_{name} = a%MPI_VAL {operator} b%MPI_VAL"
            yield "end function"
