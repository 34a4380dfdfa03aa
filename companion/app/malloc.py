"""Keeps glibc from hoarding freed frames. Each thread would get a heap of its own, and each heap keep a few."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
LARGE = 1_500_000  # bytes: a frame of half the size. What is as large goes back to the system when it is freed
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_little() -> None:
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)
        _glibc.mallopt(_M_MMAP_THRESHOLD, LARGE)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 2 * LARGE)


def give_back_what_is_free() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
