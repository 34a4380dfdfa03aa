"""Keeps glibc from hoarding freed frames. Each thread would get a heap of its own, and each heap keep a few."""

import ctypes
import platform

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_between_threads() -> None:
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def give_back_what_is_free() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
