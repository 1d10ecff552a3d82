"""A job object of Windows: it caps the memory of a process and its descendants, and ends them."""

import contextlib
import ctypes
import sys

import psutil  # type: ignore[import-untyped, unused-ignore]

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4  # so that it starts nothing before it is in its job
_ACCOUNTING, _PROCESS_LIST, _EXTENDED_LIMITS = 1, 3, 9
_LIMIT_JOB_MEMORY, _NO_CRASH_DIALOG, _KILL_ON_CLOSE = 0x200, 0x400, 0x2000
_ALL_ACCESS, _SYNCHRONIZE = 0x1FFFFF, 0x100000
_MOST_LISTED = 1024
_DYING_MILLISECONDS = 5000
_TICKS_PER_SECOND = 10**7

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p
_kernel.GetCurrentProcess.restype = ctypes.c_void_p


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("classes", ctypes.c_uint32 * 2),
        ("input_output", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


class _Accounts(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

    _fields_ = (
        ("user", ctypes.c_int64),
        ("kernel", ctypes.c_int64),
        ("this_period", ctypes.c_int64 * 2),
        ("counts", ctypes.c_uint32 * 4),
    )


class _Members(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    _fields_ = (
        ("assigned", ctypes.c_uint32),
        ("listed", ctypes.c_uint32),
        ("pids", ctypes.c_size_t * _MOST_LISTED),
    )


class JobObject:
    """Holds a process that was created suspended, and lets it start. It ends with this process.

    The job knows its members, orphans too. The process itself may do none of the work: a venv's
    python.exe only starts the real one.
    """

    def __init__(self, pid: int, memory: int) -> None:
        self._threads: dict[int, float] = {}  # the processor time of each
        flags = _LIMIT_JOB_MEMORY | _NO_CRASH_DIALOG | _KILL_ON_CLOSE
        self._handle = _new_job(_Limits(flags=flags, job_memory=memory))
        process = ctypes.c_void_p(_required(_kernel.OpenProcess(_ALL_ACCESS, False, pid)))
        try:
            _required(_kernel.AssignProcessToJobObject(self._handle, process))
            ctypes.WinDLL("ntdll").NtResumeProcess(process)
        finally:
            _kernel.CloseHandle(process)

    def seconds(self) -> float:
        """The processor time that its processes have taken."""
        self._query(_ACCOUNTING, accounts := _Accounts())
        if ticks := accounts.user + accounts.kernel:
            return float(ticks) / _TICKS_PER_SECOND
        # Wine keeps no accounts, and gives the caller's time for any process; only threads tell.
        for pid in self._pids():
            with contextlib.suppress(psutil.Error, OSError):
                for thread, user, kernel in psutil.Process(pid).threads():
                    self._threads[thread] = max(self._threads.get(thread, 0.0), user + kernel)
        return sum(self._threads.values())

    def memory(self) -> int:
        """The bytes that its processes hold now."""
        held = 0
        for pid in self._pids():
            with contextlib.suppress(psutil.Error, OSError):
                held += psutil.Process(pid).memory_info().rss
        return held

    def kill(self) -> None:
        """End its processes, and wait: until they are gone, their folder cannot be removed."""
        handles = [_kernel.OpenProcess(_SYNCHRONIZE, False, pid) for pid in self._pids()]
        _kernel.TerminateJobObject(self._handle, 1)
        _kernel.CloseHandle(self._handle)
        for process in map(ctypes.c_void_p, filter(None, handles)):
            _kernel.WaitForSingleObject(process, _DYING_MILLISECONDS)
            _kernel.CloseHandle(process)

    def _pids(self) -> list[int]:
        self._query(_PROCESS_LIST, members := _Members())
        return list(members.pids[: members.listed])

    def _query(self, kind: int, answer: ctypes.Structure) -> None:
        pointer, size = ctypes.byref(answer), ctypes.sizeof(answer)
        _kernel.QueryInformationJobObject(self._handle, kind, pointer, size, None)


def end_descendants_on_exit() -> None:
    """Let nothing that this process starts outlive it.

    If it were killed between starting a child and giving it a job, that would stay suspended.
    """
    job = _new_job(_Limits(flags=_KILL_ON_CLOSE))  # its handle closes as this process ends
    _required(_kernel.AssignProcessToJobObject(job, ctypes.c_void_p(_kernel.GetCurrentProcess())))


def _new_job(limits: _Limits) -> ctypes.c_void_p:
    job = ctypes.c_void_p(_required(_kernel.CreateJobObjectW(None, None)))
    pointer, size = ctypes.byref(limits), ctypes.sizeof(limits)
    _required(_kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, pointer, size))
    return job


def _required(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
