"""The default threads and memory stay within a container's quota."""

import os

import pytest

from splitgame._base import quota

GIB = 2**30
V1 = "4:memory:{0}\n2:cpu,cpuacct:{0}\n1:name=systemd:/\n0::/\n"


@pytest.mark.parametrize(
    ("membership", "files", "cores", "memory"),
    [
        (None, {}, 16, 4 * GIB),
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, 16, 4 * GIB),
        ("0::/\n", {"cpu.max": "150000 100000", "memory.max": GIB}, 2, GIB // 2),
        ("0::/\n", {"cpu.max": "6400000 100000", "memory.max": 64 * GIB}, 16, 4 * GIB),
        (
            "0::/hub/user:1\n",
            {"hub/cpu.max": "50000 100000", "hub/memory.max": GIB, "other/memory.max": 1},
            1,
            GIB // 2,
        ),
        ("0::/hub/a\n", {"hub/memory.max": 4 * GIB, "hub/a/memory.max": 2 * GIB}, 16, GIB),
        (
            V1.format("/docker/unseen"),
            {
                "cpu/cpu.cfs_quota_us": 300000,
                "cpu/cpu.cfs_period_us": 100000,
                "memory/memory.limit_in_bytes": 2 * GIB,
            },
            3,
            GIB,
        ),
        (
            V1.format("/job"),
            {
                "cpu/job/cpu.cfs_quota_us": -1,
                "cpu/job/cpu.cfs_period_us": 100000,
                "memory/job/memory.limit_in_bytes": 2**63 - 4096,
            },
            16,
            4 * GIB,
        ),
    ],
    ids=["not Linux", "none", "v2", "ample", "parent", "own", "v1", "v1 with none"],
)
def test_the_tightest_limit_holds(membership, files, cores, memory, tmp_path, monkeypatch):
    for name, content in (files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(content))
    monkeypatch.setattr(quota, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(quota, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(16), raising=False)
    assert (quota.usable_cores(), quota.memory_within_quota(4 * GIB, 1 / 2)) == (cores, memory)
