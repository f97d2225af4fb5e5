# SPDX-License-Identifier: MIT
from lab.results import RUN_SECONDS, ResultCase
from support import full_only, run


class Power9(ResultCase):
    @full_only
    def test_the_published_experiment_passes_fitted(self):
        result = self.passing("power9-memcached", "--fit", "--arch", "ppc64le")
        self.assertPressed(result)
        self.assertEqual((result["host"]["arch"], result["host"]["page_size"], result["fitted"]),
                         ("ppc64le", 65536, True))
        self.assertEqual(result["host"]["thp"], "never")
        self.assertIn("kvm-type=HV", result["guests"][0]["qemu"]["command"])
        self.assertEqual((result["plan"]["by"], self.value(result, "read.corrupt")), ("node", 0))
        self.assertGreater(self.value(result, "read.host.pgsteal_kswapd"), 0)
        self.assertIn("never counts", result["unmeasured"]["read.kvm.pf_storage"])
        self.assertIn("guest.vcpus: 92 -> 1", result["scenario"]["fit_changes"])
        difference = "lru_gen, as read back: 0x0001; published: 0x0009"
        self.assertIn(difference, result["differences"])
        self.assertLess(self.done.stderr.index(difference), self.done.stderr.index("booting guest"))

    @full_only
    def test_a_guest_boots_through_slof_as_on_hardware(self):
        self.assertSmokePassed(self.passing("--arch", "ppc64le",
                                            settings=["guest.qemu_args=-M x-vof=off"]))

    @full_only
    def test_a_capability_that_the_host_lacks_is_named_with_the_way_around_it(self):
        done = run(*self.command("--arch=ppc64le", "--set=guest.qemu_args=-M cap-cfpc=fixed"),
                   timeout=RUN_SECONDS)
        self.assertExit(done, 5)
        self.assertVerdict(self.result(), "error", "safe cache capability level not supported",
                           "guest.qemu_args='-machine cap-cfpc=broken,")

    @full_only
    def test_the_memcached_scenario_sizes_itself(self):
        result = self.passing("memcached", "--arch", "ppc64le")
        self.assertPressed(result)
        self.assertEqual((result["fitted"], result["phases"][1]["warm_up_seconds"]), (True, 2))
