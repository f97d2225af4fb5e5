# SPDX-License-Identifier: MIT
"""Labs that are shaped like a server. Each takes several minutes."""
import json
import re

from lab.results import ResultCase
from support import PLAIN, ROOT, full_only, run

SLOW = ["--set=lab.timeout=900", "--set=guest.timeout=900"]
POWER = ["--arch=ppc64le", "--set=lab.nodes=2", "--set=lab.memory=4G"]
CPUS = "/sys/devices/system/cpu"


def members(text):
    return {cpu for first, last in re.findall(r"(\d+)(?:-(\d+))?", text)
            for cpu in range(int(first), int(last or first) + 1)}


def with_an_empty_socket():
    """Of three sockets the second is empty, so the nodes are 0 and 2."""
    words = ["-smp 12,maxcpus=36,sockets=3,cores=6,threads=2"]
    for node, size in enumerate(("1G", None, "1G")):
        words += [f"-object memory-backend-ram,id=m{node},size={size}"] * bool(size)
        words += [f"-numa node,nodeid={node}" + f",memdev=m{node}" * bool(size),
                  f"-numa cpu,node-id={node},socket-id={node}"]
    words += [f"-device max-x86_64-cpu,socket-id=2,core-id={cpu // 2},thread-id={cpu % 2}"
              for cpu in range(12)]
    return " ".join(words)


@full_only
class Large(ResultCase):
    def check(self, lab, node, offline, threads, keys=1400, pressed=True):
        """Runs the smoke scenario on a guest of eight pinned vCPUs."""
        smoke = (ROOT / "host-scripts/scenarios/smoke.ini").read_text()
        (self.tmp / "large.ini").write_text(smoke.replace("=1400", f"={keys}"))
        script = (f"echo 0 >{CPUS}/cpu{offline}/online;"
                  f" cat {CPUS}/cpu*/topology/thread_siblings_list >/out/cores;"
                  " run-scenario --set guest.vcpus=8 --set guest.pin=vcpu"
                  f" --set guest.nodes={node} --set guest.memory=512M -o run")
        done = run(PLAIN / "kvmpress", "shell", self.tmp / "large.ini", *lab, *SLOW,
                   *["--set=pressure.by=none"] * (not pressed), "-o", self.tmp / "out", "--", "sh",
                   "-c", script, timeout=3600)
        self.assertExit(done, 0)
        result = json.loads((self.tmp / "out/out/run/result.json").read_text())
        self.assertVerdict(result, "pass")
        if pressed:
            self.assertSmokePassed(result)
        self.assertNotRegex("".join(result["warnings"]), r"unused charges|lab\.cpus")
        self.assertEqual([it["id"] for it in result["host"]["nodes"]], [0, node])
        cores = list(map(members, set((self.tmp / "out/out/cores").read_text().split())))
        self.assertEqual((max(map(len, cores)), sum(map(len, cores))), (threads, 23))
        placement = result["guests"][0]["placement_at_end"]
        vcpus, others = set(placement["vcpu_cpus"]), members(placement["cpus"])
        self.assertEqual(len(vcpus), 8)
        online = members(result["host"]["nodes"][1]["cpus"]) - {offline}
        self.assertLessEqual(vcpus | others, online)
        self.assertFalse([core for core in cores if core & vcpus and core & others])
        self.assertEqual(list(placement["pages_by_node"]), [str(node)])

    def test_x86_with_threads_sparse_nodes_and_an_offline_cpu(self):
        self.check(["--set=lab.cpus=12", "--set=lab.threads=2", "--set=lab.memory=2G",
                    "--set=lab.append=possible_cpus=24",
                    f"--set=lab.qemu_args={with_an_empty_socket()}"], 2, 13, 2)

    def test_power_with_two_sockets_and_an_offline_cpu(self):
        """With pages of 64K, eight vCPUs need a higher limit than the smoke scenario's."""
        self.check([*POWER, "--set=lab.cpus=24"], 1, 13, 1, 4200)

    def test_power_with_four_threads_a_core(self):
        """The QEMU that has those cannot swap."""
        self.check([*POWER, "--set=lab.cpus=24", "--set=lab.threads=4"], 1, 13, 4, pressed=False)
