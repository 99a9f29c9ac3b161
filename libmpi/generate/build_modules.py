"""Makes mpif.h and the Fortran modules of one ABI.

Usage: build_modules.py TABLE ABI MPI_H FOLDER COMPILER...
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from fortran_constants import constants, handle_operators, handle_types, sentinels, status_type
from fortran_forms import plain_forms
from fortran_interfaces import f08_interfaces, interface_body, interfaces
from function_table import Section, read_table

SOURCES = Path(__file__).parent.parent / "fortran/modules"


def header(table: list[Section], abi: str, mpi_h: str) -> Iterator[str]:
    """mpif.h. Of the routines it declares only the functions, which need a type."""
    functions = [
        f"      {line}"
        for form in plain_forms(table, "standard")
        if form.function.result.name != "error_code"
        for prefix in ("", "P")
        for line in interface_body(form, prefix + form.name)
    ]
    parts: dict[str, Iterable[str]] = {
        "@CONSTANTS@": constants(mpi_h, is_f08=False),
        "@SENTINELS@": sentinels(abi, is_f08=False),
        "@FUNCTIONS@": ["      interface", *functions, "      end interface"],
    }
    for line in (SOURCES / "mpif.h.in").read_text().splitlines():
        yield from parts.get(line, [line.replace("@ABI@", abi)])


def f08_constants(abi: str, mpi_h: str) -> Iterator[str]:
    yield from constants(mpi_h, is_f08=True)
    yield from sentinels(abi, is_f08=True)
    # Open MPI's routines take addresses, and no array descriptors.
    yield f"LOGICAL, PARAMETER :: MPI_SUBARRAYS_SUPPORTED = .{abi != 'openmpi'}."


def main() -> None:
    if len(sys.argv) < 6:
        sys.exit(__doc__)
    _, table_path, abi, mpi_h_path, folder, *compiler = sys.argv
    table, mpi_h = read_table(Path(table_path)), Path(mpi_h_path).read_text()
    included: dict[str, Iterable[str]] = {
        "mpif.h": header(table, abi, mpi_h),
        "mpif-ext.h": ["! Open MPI's programs include this. mpif.h has all that it would."],
        "f08_constants.inc": f08_constants(abi, mpi_h),
        "types.inc": [*handle_types(), *status_type(mpi_h)],
        "handle_operators.inc": handle_operators(),
        "interfaces.inc": interfaces(table),
        "f08_interfaces.inc": f08_interfaces(table, abi),
    }
    for name, lines in included.items():
        Path(folder, name).write_text("\n".join(lines) + "\n")
    # A module file holds all that it uses, so that of the shared module is not installed.
    for module in "tagline_mpi_shared", "mpi", "mpi_f08":
        files = [str(SOURCES / f"{module}.f90"), "-o", f"{folder}/{module}.o"]
        if status := subprocess.call([*compiler, f"-I{folder}", f"-J{folder}", "-c", *files]):
            sys.exit(status)
    extensions = [*compiler, f"-J{folder}", "-fsyntax-only", str(SOURCES / "extensions.f90")]
    sys.exit(subprocess.call(extensions))


if __name__ == "__main__":
    main()
