# SPDX-License-Identifier: MIT
import hashlib
import json
import os
import re
import shutil

from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run

TWO_NODES = ["lab.cpus=2", "lab.nodes=2"]
PARTITION = 1 << 20


class Placement(ResultCase):
    @full_only
    def test_a_full_node_is_reclaimed_by_kswapd_and_the_guest_stays_on_it(self):
        result = self.passing(settings=[*TWO_NODES, "guest.nodes=1", "pressure.by=node"])
        self.assertSmokePassed(result)
        self.assertEqual([node["cpus"] for node in result["host"]["nodes"]], ["0", "1"])
        guest = result["guests"][0]
        for placement in (guest["placement"], guest["placement_at_end"]):
            self.assertEqual((placement["cpus"], list(placement["pages_by_node"])), ("1", ["1"]))
        self.assertGreater(guest["node_ballast_bytes"], guest["limit_bytes"])
        self.assertEqual(result["phases"][1]["reclaim"]["kind"], "kswapd")
        self.assertEqual(self.value(result, "read.cgroup.events.high"), 0)
        self.assertGreater(self.value(result, "read.host.kswapd_cpu_us"), 0)

    @full_only
    def test_a_linux_guest_has_the_backing_that_is_asked_for(self):
        for backing, counter in (("memfd", "workingset_refault_anon"),
                                 ("file", "workingset_refault_file")):
            result = self.passing(settings=[f"guest.backing={backing}"])
            self.assertPressed(result)
            self.assertEqual(result["phases"][1]["evidence"][2]["counter"], counter)
            self.assertLess(self.value(result, "read.cgroup.anon"), 8 << 20)
            shutil.rmtree(self.tmp / "out")
        result = self.passing(settings=["guest.backing=hugetlb", "pressure.by=none"])
        self.assertGreater(self.value(result, "read.kvm.pages_2m"), 24)

    @full_only
    def test_a_vcpu_has_a_cpu_to_itself(self):
        result = self.passing(settings=["lab.cpus=2", "guest.pin=vcpu"])
        placement = result["guests"][0]["placement_at_end"]
        self.assertEqual((placement["vcpu_cpus"], placement["cpus"]), ([1], "0"))

    @full_only
    def test_guests_spread_over_nodes(self):
        result = self.passing(settings=[*TWO_NODES, "guest.count=2", "pressure.by=node"])
        self.assertEqual([list(guest["placement"]["pages_by_node"]) for guest in result["guests"]],
                         [["0"], ["1"]])


class TwoGuests(ResultCase):
    def make_disk(self):
        """A distribution in the first partition of an MBR disk, with only memcached on it."""
        root, disk = self.tmp / "root", self.tmp / "my, disk:1.raw"
        program = shutil.which("memcached")
        for path in [program, *re.findall(r"/\S+", run("ldd", program).stdout)]:
            (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, root / path[1:])
        for folder in ("dev", "etc", "proc", "run", "sys", "var"):
            (root / folder).mkdir()
        (root / "var/run").symlink_to("/run")
        (root / "etc/passwd").write_text("root:x:0:0::/:/bin/false\n")
        (root / "etc/os-release").write_text('PRETTY_NAME="Test Linux"\n')
        entry = bytes([0, 0, 0, 0, 0x83, 0, 0, 0]) + b"".join(
            (size // 512).to_bytes(4, "little") for size in (PARTITION, 32 << 20))
        disk.write_bytes((bytes(446) + entry).ljust(510, b"\0") + b"\x55\xaa")
        os.truncate(disk, PARTITION + (32 << 20))
        run(shutil.which("mke2fs", path="/usr/sbin:/sbin"), "-qF", "-t", "ext4", "-d", root,
            "-E", f"offset={PARTITION}", disk, "32M", check=True)
        return disk

    @full_only
    def test_they_pass_together_from_the_users_disk_and_qemu(self):
        disk, qemu = self.make_disk(), self.tmp / "qemu"
        before = hashlib.sha256(disk.read_bytes()).digest()
        with open(shutil.which("qemu-system-x86_64"), "rb") as program:
            qemu.write_bytes(program.read().replace(b"Debian 1:", b"Custom 1:"))
        qemu.chmod(0o755)
        result = self.passing("--duration", "15", settings=[
            "guest.count=2", f"guest.disk={disk}", f"host.qemu={qemu}"])
        self.assertEqual(hashlib.sha256(disk.read_bytes()).digest(), before)
        self.assertEqual(len({guest["cgroup"] for guest in result["guests"]}), 2)
        for index, guest in enumerate(result["guests"]):
            self.assertPressed(result, index)
            self.assertEqual((guest["os"], guest["root_device"]), ("Test Linux", "/dev/vda1"))
            self.assertIn("Custom", guest["qemu"]["version"])
        self.assertEqual(result["scenario"]["settings"]["guest.disk"], str(disk))
        self.check_figures(result)

    def check_figures(self, result):
        parts = result["phases"][1]["guests"]
        self.assertEqual(self.value(result, "read.ops"), sum(part["ops"] for part in parts))
        self.assertAlmostEqual(self.value(result, "read.latency_max_ms"),
                               max(part["latency_max_ms"] for part in parts))
        series = [json.loads(line) for line in
                  (self.tmp / "out/series.jsonl").read_text().splitlines()]
        for index, part in enumerate(parts):
            ops = {step: sum(line["ops"] for line in series
                             if (line["step"], line.get("guest")) == (step, index))
                   for step in ("(warm-up)", "read")}
            self.assertGreater(ops["(warm-up)"], 0)
            self.assertEqual(ops["read"], part["ops"])
            self.assertEqual(sum(ops.values()), part["memcached_stats"]["cmd_get"])


class Bundle(ResultCase):
    @full_only
    def test_it_passes_with_an_empty_cache_and_nothing_but_qemu(self):
        """On Linux 6.1, where the evidence rests on other counters."""
        bundle, tools = self.tmp / "my bundle.tar", self.folder()
        self.assertExit(run(PLAIN / "kvmpress", "image", "--kernel", "apt:6.1", "--export", bundle,
                            timeout=RUN_SECONDS), 0)
        run("tar", "-xf", bundle, cwd=self.tmp, check=True)
        for tool in ("qemu-system-x86_64 b2sum cut dirname find flock mkdir mv readlink rm sort"
                     " sync tail tar touch xargs").split():
            (tools / tool).symlink_to(shutil.which(tool))
        offline = [shutil.which("unshare"), "--net", "--map-root-user"]
        self.assertExit(run(*offline, self.tmp / "kvmpress-bundle/kvmpress", "run", "--image",
                            bundle, "-o", self.tmp / "out", "--label", "old one",
                            env={"PATH": str(tools), "XDG_CACHE_HOME": str(self.tmp / "cache")},
                            timeout=RUN_SECONDS), 0)
        result = self.result()
        self.assertSmokePassed(result)
        self.assertEqual(result["label"], "old one")
        self.assertRegex(result["host"]["kernel"], r"^6\.1\.")
        self.assertRegex(result["guests"][0]["kernel"], r"^6\.12\.")
