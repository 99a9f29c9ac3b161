"""The explicit interfaces of the modules mpi and mpi_f08."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from fortran_forms import CHOICE_BUFFERS, NOTICE, STRINGS, Form, f08_forms, handle_type, plain_forms
from function_table import Parameter, Section

ADDRESS = "integer(MPI_ADDRESS_KIND)"
TYPES_OF_C = {
    "MPI_Aint": ADDRESS,
    "MPI_Count": "integer(MPI_COUNT_KIND)",
    "MPI_Offset": "integer(MPI_OFFSET_KIND)",
    "double": "real(8)",
}
TYPES_OF_KINDS: dict[str, str] = {
    **dict.fromkeys(STRINGS, "character(len=*)"),
    **dict.fromkeys(["attribute", "extra_state"], ADDRESS),
    "int_address": "integer",
    "logical": "logical",
    "sized_logical": "type(*)",
    "f08_status": "type(MPI_Status)",
}
# The program may give these a sentinel, which must not become undefined.
WITHOUT_INTENT = {"status", "weights", "error_codes", "sized_logical"}


def dummy_name(parameter: Parameter) -> str:
    """`index` is a function of C's library, so C has another name for it."""
    return "index" if parameter.name == "indx" else parameter.name


def type_of(form: Form, parameter: Parameter, has_c_ptr: bool) -> str:
    kind = parameter.kind.name
    if kind in ("pointer", "detached"):
        return "type(c_ptr)" if has_c_ptr else ADDRESS
    if form.is_f08 and kind == "status":
        return "type(MPI_Status)"
    if handle := handle_type(parameter):
        return f"type({handle})" if form.is_f08 else "integer"
    return TYPES_OF_KINDS.get(kind, TYPES_OF_C.get(form.c_type(parameter), "integer"))


def shape_of(form: Form, parameter: Parameter) -> str:
    kind = parameter.kind.name
    is_array = kind == "argv" or (parameter.length and kind != "string")
    first = {"rank_ranges": "3", "argvs": "count", "fortran_status": "MPI_STATUS_SIZE"}.get(kind)
    if kind == "status" and not form.is_f08:
        first = "MPI_STATUS_SIZE"
    extents = [*([first] if first else []), *(["*"] if is_array else [])]
    return f"({', '.join(extents)})" if extents else ""


def intent_of(form: Form, parameter: Parameter) -> str:
    """Old programs pass one variable as input and as output, which INTENT(OUT) would spoil."""
    direction, kind = parameter.direction, parameter.kind.name
    if direction != "in" and kind in WITHOUT_INTENT:
        return ""
    return f", intent({'inout' if direction == 'out' and not form.is_f08 else direction})"


def declaration(form: Form, parameter: Parameter, has_c_ptr: bool) -> Iterator[str]:
    """Without TARGET, gfortran's optimizer assumes that the address of a buffer is not kept."""
    name, kind = dummy_name(parameter), parameter.kind.name
    is_lasting = form.is_f08 and "async" in form.function.flags
    if kind == "callback":
        callback = form.c_type(parameter).removesuffix("*")
        yield f"procedure({callback}) :: {name}" if form.is_f08 else f"external :: {name}"
    elif kind in CHOICE_BUFFERS and form.has_descriptors:
        is_input = parameter.direction == "in" and name != "location"
        attributes = (", intent(in)" if is_input else "") + (", asynchronous" if is_lasting else "")
        yield f"type(*), dimension(..), target{attributes} :: {name}"
    elif kind in CHOICE_BUFFERS or (kind == "detached" and not form.is_f08):
        yield f"!GCC$ ATTRIBUTES NO_ARG_CHECK :: {name}"
        yield f"type(*), dimension(*), target{', asynchronous' if is_lasting else ''} :: {name}"
    else:
        is_kept = is_lasting and (parameter.length or name == "newcomm")
        attributes = intent_of(form, parameter) + (", asynchronous" if is_kept else "")
        shape = shape_of(form, parameter)
        yield f"{type_of(form, parameter, has_c_ptr)}{attributes} :: {name}{shape}"


def interface_body(form: Form, name: str, has_c_ptr: bool = False) -> Iterator[str]:
    dummies = [dummy_name(one) for one in form.parameters]
    lines = [line for one in form.parameters for line in declaration(form, one, has_c_ptr)]
    if form.has_ierror:
        dummies.append("ierror")
        lines.append(f"integer{', optional, intent(out)' if form.is_f08 else ''} :: ierror")
    imported = sorted(set(re.findall(r"\bMPI_\w+", " ".join(lines))))
    result = form.function.result
    unit = "subroutine" if result.name == "error_code" else "function"
    if unit == "function":
        lines.append(f"{TYPES_OF_C[result.c_type]} :: {name}")

    yield " &\n    ".join(textwrap.wrap(f"{unit} {name}({', '.join(dummies)})", 96))
    if has_c_ptr and form.has_kind("pointer", "detached"):
        yield "  use, intrinsic :: iso_c_binding, only: c_ptr"
    yield from (f"  import :: {one}" for one in imported)
    yield from (f"  {line}" for line in ["implicit none", *lines])
    yield f"end {unit}"


def interfaces(table: list[Section]) -> Iterator[str]:
    """The module mpi has the functions from mpif.h."""
    yield f"! {NOTICE}"
    for form in plain_forms(table, "standard"):
        if form.function.result.name != "error_code":
            continue
        for name in form.name, f"P{form.name}":
            yield f"interface {name}" if form.has_kind("pointer") else "interface"
            yield from interface_body(form, name)
            if form.has_kind("pointer"):
                yield from interface_body(form, f"{name}_cptr", has_c_ptr=True)
            yield "end interface"


def generic_name(form: Form) -> str | None:
    """A large-count form shares the name if the kind of an argument tells the two apart. It is left
    out where it differs only by having counts for addresses, since those have one kind."""
    changed = [one.kind for one in form.parameters if one.kind.c_type != one.kind.large_c_type]
    if not form.is_large or any(kind.c_type == "int" for kind in changed):
        return form.function.name
    return form.c_name if form.has_kind("callback") else None


def f08_interfaces(table: list[Section], abi: str) -> Iterator[str]:
    yield f"! {NOTICE}"
    for plain in plain_forms(table, "standard"):
        for form in f08_forms(plain, abi):
            for prefix in ("", "P") if (generic := generic_name(form)) else ():
                yield f"interface {prefix}{generic}"
                yield from interface_body(form, prefix + form.name, has_c_ptr=True)
                yield "end interface"
