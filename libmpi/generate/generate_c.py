"""Prints one of the files that C, C++ and the linker get from libmpi/functions.def.

Usage: generate_c.py TABLE prototypes TEMPLATE | constants | exports ABI
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from function_table import Function, Outputs, Parameter, Section, print_output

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


def declared_functions(section: Section) -> list[Function]:
    """Those that mpi.h declares."""
    return [function for function in section.functions if "extension" not in function.flags]


def type_tags(function: Function) -> Iterator[str]:
    """For each buffer that holds elements of a datatype, the positions of the two."""
    waiting: list[int] = []
    for position, parameter in enumerate(function.parameters, 1):
        if parameter.kind.name in ("buffer", "partitions", "blocks", "location"):
            waiting.append(position)
        elif parameter.kind.name == "datatype" or parameter.direction != "in":
            if parameter.direction == "in" and not parameter.length:
                yield from (f"TAGLINE_TYPED({buffer}, {position})" for buffer in waiting)
            waiting = []


def tagged_prototype(function: Function, name: str, is_large: bool) -> list[str]:
    lines = prototype(function, name, is_large)
    tags = " ".join(type_tags(function))
    return [*lines[:-1], lines[-1].removesuffix(";"), f"    {tags};"] if tags else lines


def prototypes(table: list[Section], template: str) -> Iterator[str]:
    before, after = Path(template).read_text().split("\n@PROTOTYPES@\n")
    yield before
    for prefix, remark in ("", ""), ("P", ", for profiling libraries"):
        for section in filter(declared_functions, table):
            lines = [
                line
                for function in declared_functions(section)
                for name, is_large in forms(function)
                for line in tagged_prototype(function, prefix + name, is_large)
            ]
            if not section.is_in("standard"):
                abis = filter(section.is_in, ("mpich", "openmpi"))
                condition = " || ".join(f"defined TAGLINE_{abi.upper()}_ABI" for abi in abis)
                lines = [f"#if {condition}", *lines, "#endif"]
            yield from (f"/* {section.title}{remark} */\n", *lines, "")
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
    in_mpi_h = declared_functions(section)
    for function in section.functions:
        for name, is_large in forms(function):
            if function not in in_mpi_h:  # This makes the compiler compare it with its row.
                yield 'extern "C"'
                yield from prototype(function, f"P{name}", is_large)
            yield f"PROFILING_ALIAS({name});"


def exports(table: list[Section], abi: str) -> Iterator[str]:
    """A version script. The linker refuses it if one of the functions is not defined."""
    yield NOTICE
    yield "{ global:"
    for section in (section for section in table if section.is_in(abi)):
        for function in section.functions:
            yield from (f"  {name}; P{name};" for name, _ in forms(function))
    yield "  mpi_*; pmpi_*; mpix_*; pmpix_*; MPI_F_STATUS*; MPI_F08_STATUS*; /* Fortran's */"
    if abi != "standard":
        yield "  MPI*; PMPI*; OMPI_*; ompi_*; /* its variables and hooks */"
        yield "  mpi*; pmpi*; __mpi_*; tagline_adopt_sentinels; /* its Fortran libraries' names */"
    yield "local: *; };"


OUTPUTS: Outputs = {
    "prototypes": prototypes,
    "constants": constants,
    "exports": exports,
}


if __name__ == "__main__":
    print_output(OUTPUTS, __doc__)
