"""The Fortran routines, in C++. Each converts its arguments and calls the PMPI function."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import fortran_aliases
from fortran_forms import (
    CHOICE_BUFFERS,
    NOTICE,
    STRINGS,
    Form,
    f08_forms,
    handle_type,
    is_like_plain,
    plain_forms,
)
from function_table import Parameter, Section, TableError
from generate_c import prototype

# What an argument points to, where that is not the kind's C type.
POINTEES = {
    **dict.fromkeys([*CHOICE_BUFFERS, "pointer", "detached", "sized_logical", "status"], "void"),
    **dict.fromkeys(STRINGS, "char"),
    **dict.fromkeys(["attribute", "extra_state"], "MPI_Aint"),
    **dict.fromkeys(["int_attribute", "int_extra_state", "int_address"], "int"),
    **dict.fromkeys(["error_codes", "weights", "rank_ranges", "fortran_status"], "int"),
    "f08_status": "MPI_F08_status",
    "callback": "Procedure",
}
CONVERSIONS = {
    **dict.fromkeys(CHOICE_BUFFERS, "c_buffer({})"),
    "memory": "c_memory({})",
    "status": "c_status({})",
    "weights": "c_weights({})",
    "rank_ranges": "reinterpret_cast<int(*)[3]>({})",
    "label": "CString(without_trailing_blanks({0}, {0}_length)).get()",
    "string": "CString(without_blanks({0}, {0}_length)).get()",
}
IMPLIED_LENGTHS = {"PEERS": "peers_of", "INDEGREE": "indegree_of", "OUTDEGREE": "outdegree_of"}
OWNERS = {"comm": "comm", "win": "window", "file": "file", "session": "session"}


def is_irregular(form: Form) -> bool:
    """Whether the routine is written by hand, in libmpi/fortran/."""
    return form.has_kind("callback", "attribute", "int_attribute", "argv", "argvs") or any(
        one.kind.name == "string" and one.length and not one.length.startswith("MPI_MAX_")
        for one in form.parameters
    )


def pointee(form: Form, parameter: Parameter) -> str:
    if form.has_descriptors and parameter.kind.name in CHOICE_BUFFERS:
        return "const Descriptor"
    if handle_type(parameter):
        return "int"
    return POINTEES.get(parameter.kind.name) or form.c_type(parameter)


def hidden_lengths(form: Form) -> list[str]:
    return [f"{one.name}_length" for one in form.parameters if one.kind.name in STRINGS]


def signature(form: Form, prefix: str = "p") -> str:
    parameters = [f"{pointee(form, one)}* {one.name}" for one in form.parameters]
    parameters += ["int* ierror"] if form.has_ierror else []
    parameters += [f"std::size_t {name}" for name in hidden_lengths(form)]
    result = form.function.result
    returned = "void" if result.name == "error_code" else result.c_type
    return f"{returned} {prefix}{form.symbol}({', '.join(parameters)})"


def array_length(parameter: Parameter) -> str:
    if parameter.length not in IMPLIED_LENGTHS:
        return f"*{parameter.length or ''}"
    length = f"{IMPLIED_LENGTHS[parameter.length]}(*comm)"
    # With MPI_IN_PLACE, the array need not exist.
    is_optional = parameter.name == "sendtypes"
    return f"sentinels.in_place.is_at(sendbuf) ? 0 : {length}" if is_optional else length


def handle_argument(parameter: Parameter, handle: str) -> str:
    name, direction = parameter.name, parameter.direction
    if parameter.length or parameter.kind.name == "request_address":
        length = array_length(parameter) if parameter.length else "1"
        return f"HandleArray<{handle}>({name}, {length}, Intent::{direction}).get()"
    if direction == "in":
        return f"handle_with_number<{handle}>(*{name})"
    initial = f", {handle.upper()}_NULL" if direction == "out" else ""
    return f"HandleResult<{handle}>({name}{initial}).get()"


def c_argument(form: Form, parameter: Parameter) -> str:
    name, kind = parameter.name, parameter.kind.name
    is_input = parameter.direction == "in"
    if parameter.restriction == "c_only":
        return "{}"
    if handle := handle_type(parameter):
        return handle_argument(parameter, handle)
    if kind == "string" and not is_input:
        return f"StringResult<{parameter.length}>({name}, {name}_length).get()"
    if kind == "detached":
        return f"DetachedResult({name if form.is_f08 else f'((void){name}, nullptr)'}).get()"
    if kind == "int_address" and parameter.length:
        return f"widened({name}, {array_length(parameter)}).data()"
    if kind == "int_address" and not is_input:
        return f"NarrowedResult({name}).get()"
    if kind in CONVERSIONS:
        return CONVERSIONS[kind].format(name)
    is_value = is_input and not parameter.length and not parameter.kind.c_type.endswith("*")
    return f"*{name}" if is_value else name


def body(form: Form) -> Iterator[str]:
    arguments = [c_argument(form, one) for one in form.c_parameters if one.kind.name != "variadic"]
    call = f"P{form.c_name}({', '.join(arguments)})"
    if not form.has_ierror:
        yield f"{call};" if "no_ierror" in form.function.flags else f"return {call};"
        return
    indices = [one for one in form.parameters if one.kind.name == "index"]
    # Whether there are indices does not follow from the error code, so C gets a preset variable.
    for one in indices:
        yield f"int found = MPI_UNDEFINED, *result = std::exchange({counter(one)}, &found);"
    yield f"set_ierror(ierror, {call});"
    for one in indices:
        yield f"count_from_one({one.name}, {'found' if one.length else 1});"
        yield "*result = found;"


def counter(indices: Parameter) -> str:
    """The argument that is MPI_UNDEFINED if no request has completed."""
    return "outcount" if indices.length else indices.name


def section_step(form: Form, position: int) -> str:
    """The call of SectionCall that gives the address of a buffer."""
    buffer, *rest = form.parameters[position:]
    kind = buffer.kind.name
    if kind == "blocks":
        return f"call.blocks(*{buffer.name}, Intent::{buffer.direction})"
    described_by = rest[: {"buffer": 2, "partitions": 3, "memory": 0}[kind]]
    if described_by and (described_by[-1].kind.name != "datatype" or described_by[-2].length):
        raise TableError(f"{form.name}: no count and datatype follow {buffer.name}")
    return f"call.{kind}({', '.join([f'*{buffer.name}', *(one.name for one in described_by)])})"


def sections_of(form: Form) -> list[Parameter]:
    return [one for one in form.parameters if one.kind.name in CHOICE_BUFFERS - {"location"}]


def forward(form: Form, callee: str, replaced: dict[str, str]) -> str:
    """A call with the routine's own arguments, but for some."""
    names = [*(one.name for one in form.parameters), "ierror", *hidden_lengths(form)]
    return f"{callee}({', '.join(replaced.get(name, name) for name in names)});"


def bases(form: Form) -> dict[str, str]:
    buffers = [one.name for one in form.parameters if one.kind.name in CHOICE_BUFFERS]
    return {name: f"{name}->base" for name in buffers}


def descriptor_body(form: Form, by_address: Form) -> Iterator[str]:
    if gaps := [f"!{one.name}->is_like_whole_array()" for one in sections_of(form)]:
        yield f"if ({' || '.join(gaps)}) return {forward(form, f'gaps_{form.symbol}', {})}"
    yield forward(form, f"p{by_address.symbol}", bases(form))


def section_body(form: Form, by_address: Form) -> Iterator[str]:
    inputs = [one for one in form.parameters if one.direction == "in" and one.kind.name in OWNERS]
    owner = f"{OWNERS[inputs[0].kind.name]}, *{inputs[0].name}" if inputs else "count, 0"
    yield f"SectionCall call(fn::{form.c_name.removeprefix('MPI_')}, HandleKind::{owner});"
    replaced = bases(form) | {"ierror": "&call.code"}
    for one in sections_of(form):
        replaced[one.name] = f"{one.name}_base"
        yield f"void* {one.name}_base = {section_step(form, form.parameters.index(one))};"
    yield f"if (call.code == MPI_SUCCESS) {forward(form, f'p{by_address.symbol}', replaced)}"
    yield f"call.finish({'request' if form.has_kind('request') else 'nullptr'}, ierror);"


def definition(form: Form, lines: Iterator[str], marks: str = "", name: str = "p") -> Iterator[str]:
    yield f"{marks}{signature(form, name)} {{"
    yield from (f"  {line}" for line in lines)
    yield "}"


def definitions(plain: Form, abi: str) -> Iterator[str]:
    # The forms with descriptors call those with addresses. Only a short message is fast enough for
    # inlining that call to be worth its compile time.
    is_hot = plain.has_kind("destination", "source") and not plain.has_kind("win")
    outlined = "" if is_hot else "[[gnu::noinline]] "
    yield from definition(plain, body(plain), outlined)
    for form in f08_forms(plain, abi):
        if not form.has_descriptors:
            yield from [] if is_like_plain(form) else definition(form, body(form))
            continue
        by_address = replace(form, has_descriptors=False) if form.is_large else plain
        if form.is_large:
            yield from definition(by_address, body(by_address), f"{outlined}static ")
        if sections_of(form):
            cold = "[[gnu::cold, gnu::noinline]] static "
            yield from definition(form, section_body(form, by_address), cold, "gaps_")
        marks = "[[gnu::flatten]] " if is_hot else ""
        yield from definition(form, descriptor_body(form, by_address), marks)


def exported(lines: Iterator[str]) -> Iterator[str]:
    yield "namespace tagline::fortran {"
    yield "#pragma GCC visibility push(default)"
    yield 'extern "C" {'
    yield from lines
    yield "}"
    yield "#pragma GCC visibility pop"
    yield "}"


def routines(table: list[Section], abi: str) -> Iterator[str]:
    def regular() -> Iterator[str]:
        for section in table:
            if section.source.startswith("legacy/") and section.is_in(abi):
                yield from c_declarations(section)
        for plain in plain_forms(table, abi):
            if not is_irregular(plain):
                yield from definitions(plain, abi)
        yield from fortran_aliases.module_objects(abi)

    yield f"// {NOTICE}"
    yield '#include "libmpi/fortran/section_call.hpp"'
    yield '#include "libmpi/fortran/standalone.hpp"'
    yield from exported(regular())


def c_declarations(section: Section) -> Iterator[str]:
    """Of functions that mpi.h lacks."""
    for function in section.functions:
        yield from prototype(function, f"P{function.name}", False)


def irregular_routines(table: list[Section]) -> Iterator[str]:
    """Their declarations, so that the compiler compares each definition with its row."""

    def declarations() -> Iterator[str]:
        for plain in filter(is_irregular, plain_forms(table, "standard")):
            large = [form for form in f08_forms(plain, "standard") if form.is_large]
            yield from (f"{signature(form)};" for form in [plain, *large])

    yield f"// {NOTICE}"
    yield "#pragma once"
    yield '#include "libmpi/fortran/arguments.hpp"'
    yield from exported(declarations())
