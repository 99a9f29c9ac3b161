"""What the profiles and traces of profile.c must hold.

Usage: expectations.py CHECK FILE [ARGUMENT...]
"""

import json
import sys
from bisect import bisect_right
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]

DELAY = 0.2
SOURCE = Path(__file__).with_name("profile.c").read_text().splitlines()
NONBLOCKING_BYTES = sum(100 << i for i in range(10))


def line_of(mark: str) -> int:
    (number,) = [n for n, line in enumerate(SOURCE, 1) if line.endswith(f"// {mark}")]
    return number


def site(profile: Json, mark: str) -> Json:
    (found,) = [
        s for s in profile["sites"] if (s["file"], s["line"]) == ("profile.c", line_of(mark))
    ]
    return found


def expect(got: object, wanted: object) -> None:
    assert got == wanted, f"got {got}, but expected {wanted}"


def traffic(profile: Json) -> None:
    """On 4 ranks."""
    expect((profile["format"], profile["version"], profile["caveats"]), ("tagline-profile", 1, []))
    for mark, function, calls, sent, received in [
        ("send", "MPI_Send", 3000, 24000, 0),
        ("receive", "MPI_Recv", 3000, 0, 24000),
        ("isend", "MPI_Isend", 10, NONBLOCKING_BYTES, 0),
        ("irecv", "MPI_Irecv", 10, 0, NONBLOCKING_BYTES),
        ("send_init", "MPI_Ssend_init", 1, 60, 0),
        ("recv_init", "MPI_Recv_init", 1, 0, 60),
        ("mrecv", "MPI_Mrecv", 1, 0, 3),
        ("alltoall", "MPI_Alltoall", 1, 64, 64),
        ("fortran", "MPI_Barrier", 1, 0, 0),
        ("resumed", "MPI_Send", 1, 2, 0),
    ]:
        found = site(profile, mark)
        expect(
            (found["function"], found["sent_bytes"], found["received_bytes"]),
            (function, 4 * sent, 4 * received),
        )
        expect([row[:2] for row in found["ranks"]], [[rank, calls] for rank in range(4)])
    assert line_of("paused") not in [one["line"] for one in profile["sites"]]
    expect(profile["functions"]["MPI_Send"]["calls"], 4 * 3002 + 1)

    messages = {(r, (r + 1) % 4): (3006, 24000 + 60 + 2**20 + 3 + 2) for r in range(4)}
    messages |= {(r, (r - 1) % 4): (10, NONBLOCKING_BYTES) for r in range(4)}
    messages[0, 3] = (11, NONBLOCKING_BYTES + 77)
    windows = {(r, (r + 1) % 4): (1, 300) for r in range(4)}
    windows |= {((r + 1) % 4, r): (1, 50) for r in range(4)}
    collectives = {(a, b): (1, 16) for a in range(4) for b in range(4)}
    for route, flows in [
        ("messages", messages),
        ("windows", windows),
        ("collectives", collectives),
    ]:
        expect(
            profile["traffic"][route], sorted([*pair, *volume] for pair, volume in flows.items())
        )

    lengths = 4 * ([8] * 3000 + [100 << i for i in range(10)] + [20] * 3 + [2**20, 3, 2]) + [77]
    expect(dict(profile["sizes"]["messages"]), Counter(1 << n.bit_length() - 1 for n in lengths))
    for kind, name, written, read in [("windows", "halo", 300, 50), ("files", "data", 1000, 10)]:
        (found,) = [one for one in profile[kind] if one["name"] == name]
        expect((found["written_bytes"], found["read_bytes"]), (4 * written, 4 * read))


def delays(profile: Json) -> None:
    """A busy machine can only make these waits longer, unless it holds up the rank that waits."""
    everyone = range(len(profile["ranks"]))
    for mark, waiters, culprit, delay in [
        ("allreduce", everyone, 3, 3 * DELAY),
        ("wildcard", [0], 2, DELAY),
        ("late receiver", [1], 2, DELAY),
        ("reduce", [0], 3, DELAY),
        ("fence", everyone, 1, DELAY),
        ("finalize", everyone, 2, DELAY),
    ]:
        for rank in set(waiters) - {culprit}:
            waits = [(s, awaited) for r, awaited, s in site(profile, mark)["waits"] if r == rank]
            assert waits and max(waits)[1] == culprit and max(waits)[0] > delay / 4, (
                mark,
                rank,
                waits,
            )


def ending(profile: Json, *stopped_in_receive: str) -> None:
    expect(profile["functions"]["MPI_Barrier"]["calls"], 14)
    expect(profile["caveats"], ["ranks 0-1 did not finish, so this is the run until then"])
    for number, rank in enumerate(profile["ranks"]):
        is_in_receive = str(number) in stopped_in_receive
        place = f"MPI_Recv (profile.c:{line_of('never ends')})" if is_in_receive else None
        expect(rank.get("stopped_in"), place)
    rank, awaited, seconds = site(profile, "never ends")["waits"][0]
    assert (rank, awaited) == (0, 1) and seconds > DELAY / 4, (rank, awaited, seconds)


def calls(profile: Json, function: str, number: str) -> None:
    expect(profile["functions"][function]["calls"], int(number))
    for rank in profile["ranks"]:
        assert 0 <= rank["waiting_seconds"] <= rank["mpi_seconds"] <= rank["seconds"], rank


def spawn(profile: Json) -> None:
    expect((len(profile["ranks"]), profile["traffic"]["messages"]), (3, [[0, 2, 1, 11]]))


def nanoseconds(microseconds: float) -> int:
    return round(microseconds * 1000)


def arrows_of(trace: Json) -> list[list[Json]]:
    """Each as two slices. No slices may overlap, and no arrow may run backwards."""
    slices, ends = {}, {}
    for event in trace["traceEvents"]:
        if event["ph"] == "X":
            event["end"] = nanoseconds(event["ts"]) + nanoseconds(event["dur"])
            thread = slices.setdefault((event["pid"], event["tid"]), [])
            assert not thread or thread[-1]["end"] <= nanoseconds(event["ts"]), event
            thread.append(event)
        elif event["ph"] in "sf":
            thread = slices[event["pid"], event["tid"]]
            around = thread[bisect_right(thread, event["ts"], key=lambda one: one["ts"]) - 1]
            assert nanoseconds(around["ts"]) < nanoseconds(event["ts"]) < around["end"], event
            ends.setdefault(event["id"], []).append(around)
    assert all(nanoseconds(send["ts"]) <= receive["end"] for send, receive in ends.values())
    return list(ends.values())


def trace(events: Json) -> None:
    """Of the scenario `traffic` on 4 ranks."""
    arrows = arrows_of(events)
    pairs = Counter((send["pid"], receive["pid"]) for send, receive in arrows)
    expected = Counter({(r, (r + 1) % 4): 3006 for r in range(4)})
    expect(pairs, expected + Counter({(r, (r - 1) % 4): 10 for r in range(4)}) + Counter([(0, 3)]))
    resumed = f"traffic (profile.c:{line_of('resumed')})"
    expect(
        [receive["args"]["site"] for send, receive in arrows if send["args"]["site"] == resumed],
        4 * [f"traffic (profile.c:{line_of('second after the pause')})"],
    )


def short_trace(events: Json, limit: str) -> None:
    assert arrows_of(events)
    assert len([event for event in events["traceEvents"] if event["ph"] != "M"]) <= int(limit)


globals()[sys.argv[1]](json.loads(Path(sys.argv[2]).read_text()), *sys.argv[3:])
