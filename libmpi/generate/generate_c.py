"""Prints one of the files that C, C++ and the linker get from libmpi/functions.def.

Usage: generate_c.py TABLE prototypes TEMPLATE | constants | fortran_names | exports ABI
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from function_table import Function, Parameter, Section, TableError, read_table

COLUMNS = 100
NOTICE = "/* Generated from libmpi/functions.def. */"


def forms(function: Function) -> Iterator[tuple[str, bool]]:
    """The C name of each form of a function, and whether it is the large-count one."""
    yield function.name, False
    if "large" in function.flags:
        yield f"{function.name}_c", True


def declaration(parameter: Parameter, is_large: bool) -> str:
    c_type = parameter.kind.large_c_type if is_large else parameter.kind.c_type
    is_input = parameter.direction == "in"
    if c_type == "...":
        return c_type
    if c_type.endswith(("*", "]")):
        base, bracket, rest = (c_type if is_input else c_type.removeprefix("const ")).partition("[")
        return f"{base} {parameter.name}{bracket}{rest}"
    if parameter.length:
        return f"{'const ' if is_input else ''}{c_type} {parameter.name}[]"
    return f"{c_type}{'' if is_input else '*'} {parameter.name}"


def prototype(function: Function, name: str, is_large: bool) -> list[str]:
    """Its lines, filled up to the margin."""
    parameters = [
        declaration(parameter, is_large)
        for parameter in function.parameters
        if is_large or parameter.restriction != "large_only"
    ] or ["void"]
    first, *others = [f"{text}," for text in parameters[:-1]] + [f"{parameters[-1]});"]
    opening = f"{function.result.c_type} {name}("
    lines = [opening + first]
    for text in others:
        if len(lines[-1]) + len(text) >= COLUMNS:
            lines.append(" " * len(opening) + text)
        else:
            lines[-1] += f" {text}"
    return lines


def standard_functions(section: Section) -> list[Function]:
    """Those that mpi.h declares."""
    if not section.is_in("standard"):
        return []
    return [function for function in section.functions if "extension" not in function.flags]


def prototypes(table: list[Section], template: str) -> Iterator[str]:
    before, after = Path(template).read_text().split("\n@PROTOTYPES@\n")
    yield before
    for prefix, remark in ("", ""), ("P", ", for profiling libraries"):
        for section in filter(standard_functions, table):
            yield f"/* {section.title}{remark} */\n"
            for function in standard_functions(section):
                for name, is_large in forms(function):
                    yield from prototype(function, prefix + name, is_large)
            yield ""
    yield after.strip()


def constants(table: list[Section]) -> Iterator[str]:
    """The end of libmpi/support/mpi_function.hpp."""
    yield NOTICE
    yield "namespace tagline::fn {"
    for function in (function for section in table for function in section.functions):
        for name, _ in forms(function):
            constant = name.partition("_")[2]
            yield f'inline constexpr MpiFunction {constant}{{"{name}", {function.id}}};'
    yield "}  // namespace tagline::fn"
    for section in table:
        yield "\n" + " \\\n  ".join(alias_macro(section))


def alias_macro(section: Section) -> Iterator[str]:
    yield "#define PROFILING_ALIASES_" + re.sub(r"\W", "_", section.source.removesuffix(".cpp"))
    in_mpi_h = standard_functions(section)
    for function in section.functions:
        for name, is_large in forms(function):
            if function not in in_mpi_h:  # This makes the compiler compare it with its row.
                yield 'extern "C"'
                yield from prototype(function, f"P{name}", is_large)
            yield f"PROFILING_ALIAS({name});"


def fortran_names(table: list[Section]) -> Iterator[str]:
    """As Fortran compilers name the routines of mpif.h."""
    yield NOTICE
    for section in table:
        for function in standard_functions(section):
            if "c_only" not in function.flags:
                yield f"FORTRAN_SYMBOL({function.name.lower()}_)"


def exports(table: list[Section], abi: str) -> Iterator[str]:
    """A version script. The linker refuses it if one of the functions is not defined."""
    yield NOTICE
    yield "{ global:"
    for section in (section for section in table if section.is_in(abi)):
        for function in section.functions:
            yield from (f"  {name}; P{name};" for name, _ in forms(function))
    if abi != "standard":
        yield "  MPI*; PMPI*; OMPI_*; ompi_*; mpi_*; /* its variables, hooks and stubs */"
    yield "local: *; };"


OUTPUTS: dict[str, Callable[..., Iterator[str]]] = {
    "prototypes": prototypes,
    "constants": constants,
    "fortran_names": fortran_names,
    "exports": exports,
}


def main(arguments: list[str]) -> None:
    if len(arguments) < 2 or arguments[1] not in OUTPUTS:
        sys.exit(__doc__)
    path, output, *rest = arguments
    try:
        table = read_table(Path(path))
    except TableError as error:
        sys.exit(str(error))
    print("\n".join(OUTPUTS[output](table, *rest)))


if __name__ == "__main__":
    main(sys.argv[1:])
