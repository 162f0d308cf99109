"""One model's vectors for one store: an append-only file of fixed records, keyed by the digest of a text.

A record is the digest (8 bytes), the sign of each value (one bit) and the values as int8. MiniLM has 384 values. Any
other model carries its width in its name, and its vectors are padded with zeros to a multiple of 64.
"""

from __future__ import annotations

import heapq
import math
import mmap
import os
from array import array
from operator import mul

from silly_memory.store.home import LOCK_SECONDS
from silly_memory.system import Lock, files, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence

    from silly_memory.store.home import Store

FOLDER = "vectors"
SUFFIX = ".vectors"
LOCK = ".lock"
DIGEST_BYTES = 8
USUAL_WIDTH = 384
WIDTH_STEP = 64
SIGNS_PER_BYTE = 8
LARGEST_VALUE = 127  # of an int8
SIGN_DIGITS = b"1" * 128 + b"0" * 128  # for `translate`: an int8 becomes "0" if it is negative, or else "1"
SHORTLIST = 300

LANE_BYTES = 2
LANE_CAPACITY = 0xFFFF
ROUNDING_ROOM = 5  # rounding the eight values of a group adds less than this to their sum
MOST_PER_BYTE = 0xFF - ROUNDING_ROOM


def model_name(stem: str, width: int) -> str:
    padded_width = math.ceil(width / WIDTH_STEP) * WIDTH_STEP
    return f"{stem}@{padded_width}"


def has_own_width(model: str) -> bool:
    _, _, width = model.rpartition("@")
    return width.isdecimal()


def _width_of(model: str) -> int:
    _, _, width = model.rpartition("@")
    return int(width) if width.isdecimal() else USUAL_WIDTH


def path_of(store: Store, model: str) -> str:
    return store.file(FOLDER, model + SUFFIX)


def models(store: Store) -> list[str]:
    return [name.removesuffix(SUFFIX) for name in files.names(store.file(FOLDER), SUFFIX)]


def remove_strays(store: Store) -> None:
    """Any other file among the vectors may hold those of deleted facts."""
    for name in files.names(store.file(FOLDER)):
        if not name.endswith((SUFFIX, LOCK, files.TEMPORARY)):
            files.remove(store.file(FOLDER, name))


class Vectors:
    """Reads see the file as it was when this was made."""

    def __init__(self, store: Store, model: str) -> None:
        self.path = path_of(store, model)
        self.width = _width_of(model)
        sign_bytes = self.width // SIGNS_PER_BYTE
        self.record_size = DIGEST_BYTES + sign_bytes + self.width
        self.data = _mapped(self.path)
        self.count = len(self.data) // self.record_size
        self.digests = self._read_digests()
        self.places = dict(zip(self.digests, range(self.count)))

    def _read_digests(self) -> list[str]:
        """Seen as 64-bit words, each record begins with one that is its digest. So one slice takes them all."""
        end = self.count * self.record_size
        words = memoryview(self.data)[:end].cast("Q")
        words_per_record = self.record_size // DIGEST_BYTES
        first_words = words[::words_per_record]
        return first_words.tobytes().hex(" ", DIGEST_BYTES).split()

    def get(self, digest: str) -> Sequence[float] | None:
        if digest not in self.places:
            return None
        values = self._values(self.places[digest])
        length = math.hypot(*values) or 1.0
        return [value / length for value in values]

    def cosine(self, digest: str, vector: Sequence[float]) -> float:
        """`vector` has length 1, here and below."""
        values = self._values(self.places[digest])
        dot_product = float(sum(map(mul, values, vector)))
        length = math.hypot(*values) or 1.0
        return dot_product / length

    def nearest(self, vector: Sequence[float], limit: int, among: Collection[str] | None = None) -> dict[str, float]:
        """Digests and their cosines, best first. The signs choose a shortlist, and the values order it."""
        places: Collection[int] = self.places.values()
        if among is not None:
            places = [self.places[digest] for digest in among if digest in self.places]
        shortlist_size = SHORTLIST + limit
        if len(places) > shortlist_size:
            agreements = self._agreements(vector)
            places = heapq.nlargest(shortlist_size, places, key=agreements.__getitem__)
        ranked = []
        for place in places:
            digest = self.digests[place]
            ranked.append((self.cosine(digest, vector), digest))
        ranked.sort(reverse=True)
        return {digest: cosine for cosine, digest in ranked[:limit]}

    def add(self, vectors: Iterable[tuple[str, Sequence[float]]]) -> None:
        with self._lock(), open(self.path, "ab") as file:
            whole_records = file.tell() // self.record_size
            file.truncate(whole_records * self.record_size)  # a crash may have left half a record
            records = [_record(digest, vector, self.width) for digest, vector in vectors]
            file.write(b"".join(records))

    def remove(self, unwanted: Callable[[str], bool]) -> None:
        if not any(map(unwanted, self.digests)):
            return
        with self._lock():
            data = _mapped(self.path)
            size = self.record_size
            kept = []
            for place in range(len(data) // size):
                start = place * size
                record = data[start : start + size]
                digest = record[:DIGEST_BYTES].hex()
                if not unwanted(digest):
                    kept.append(record)
            files.write(self.path, b"".join(kept))

    def _lock(self) -> Lock:
        folder = os.path.dirname(self.path)
        os.makedirs(folder, exist_ok=True)
        return Lock(os.path.join(folder, LOCK), LOCK_SECONDS)

    def _values(self, place: int) -> array[int]:
        end = (place + 1) * self.record_size
        return array("b", self.data[end - self.width : end])

    def _agreements(self, vector: Sequence[float]) -> array[int]:
        """For every record, how much of `vector` lies where their signs agree.

        Each byte of signs is looked up in all records at once by `translate`, and the results are added
        as one big integer with a 16-bit lane per record.
        """
        starts = range(0, len(vector), SIGNS_PER_BYTE)
        groups = [vector[start : start + SIGNS_PER_BYTE] for start in starts]
        gain = _gain(groups)
        end = self.count * self.record_size
        total = 0
        lanes = bytearray(LANE_BYTES * self.count)
        for offset, group in enumerate(groups, start=DIGEST_BYTES):
            table = _agreement_table([round(value * gain) for value in group])
            signs = self.data[offset : end : self.record_size]  # this byte of every record
            lanes[::LANE_BYTES] = signs.translate(table)
            total += int.from_bytes(lanes, "little")
        return array("H", total.to_bytes(len(lanes), "little"))


def _mapped(path: str) -> mmap.mmap | bytes:
    try:
        with native.open_to_read(path) as file:
            return native.mapped(file)
    except (FileNotFoundError, ValueError):  # an empty file cannot be mapped
        return b""


def _gain(groups: list[Sequence[float]]) -> float:
    """The largest scale at which a byte holds the sum of any one group, and a lane the sum of them all."""
    share_of_lane = LANE_CAPACITY // len(groups) - ROUNDING_ROOM
    most_per_group = min(MOST_PER_BYTE, share_of_lane)
    largest_sum = max(sum(map(abs, group)) for group in groups) or 1.0
    return most_per_group / largest_sum


def _agreement_table(values: list[int]) -> bytes:
    """For each of the 256 bytes of signs, the summed sizes of the `values` that have those signs."""
    padding = [0] * (SIGNS_PER_BYTE - len(values))
    sums = [0]
    for value in reversed(values + padding):  # the last one has the lowest bit
        if_negative = max(0, -value)
        if_positive = max(0, value)
        with_bit_clear = [total + if_negative for total in sums]
        with_bit_set = [total + if_positive for total in sums]
        sums = with_bit_clear + with_bit_set
    return bytes(sums)


def _record(digest: str, vector: Sequence[float], width: int) -> bytes:
    largest = max(map(abs, vector)) or 1.0
    gain = LARGEST_VALUE / largest
    scaled = array("b", [round(value * gain) for value in vector])
    values = scaled.tobytes().ljust(width, b"\0")
    sign_bits = int(values.translate(SIGN_DIGITS), base=2)
    signs = sign_bits.to_bytes(width // SIGNS_PER_BYTE, "big")
    return bytes.fromhex(digest) + signs + values
