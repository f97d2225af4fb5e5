# SPDX-License-Identifier: MIT
"""A comparison of power9-memcached beside the published figures. The runs are made up."""
import shutil

from cli.made_up import ResultsCase, metric

BEFORE = {"ops_per_sec": 500000, "latency_avg_ms": 0.2, "latency_p50_ms": 0.1,
          "latency_p99_ms": 0.4}
AS_PUBLISHED = (1.11, 0.9, 1, 0.86)
TITLE = "beside the published POWER9 result"


class Published(ResultsCase):
    def runs(self, label, factors, noise, emulated, settings):
        shutil.rmtree(self.tmp / label, ignore_errors=True)
        for n, error in enumerate(noise):
            metrics = {f"read.{name}": metric(value * factor * (1 + error), "", "lower", emulated)
                       for (name, value), factor in zip(BEFORE.items(), factors)}
            self.result(f"{label}/{n}", label, 0, metrics=metrics, settings=settings,
                        differences=["sockets: 1; published: 2"])

    def report(self, factors, *command, noise=(-0.005, 0, 0.005), emulated=False,
               settings={"scenario.published": "power9"}):
        self.runs("before", (1, 1, 1, 1), noise, emulated, settings)
        self.runs("after", factors, noise, emulated, settings)
        done = self.kvmpress(*command or ["compare"], "before", "after")
        self.assertExit(done, 0)
        return " ".join(done.stdout.split())

    def test_each_figure_stands_above_the_published_one(self):
        said = self.report(AS_PUBLISHED)
        self.assertRegex(said, r"ops/sec 500000 555000 \+11.00% agrees"
                         r" published 721586.10 800210.12 \+10.90% ")
        self.assertRegex(said, r"p99, ms 0.40* 0.3440* -14.00% agrees"
                         r" published 0.2870* 0.2470* -13.94%")
        self.assertIn("These runs agree with the published result.", said)

    def test_the_verdict_follows_the_size_of_the_change_and_its_interval(self):
        for factors, noise, verdict in (
                (AS_PUBLISHED, (0, 0), "runs agree"), (AS_PUBLISHED, (0,), "is unclear"),
                (AS_PUBLISHED, (-0.1, 0, 0.1), "is unclear"),
                ((1.05, 0.9, 1, 0.86), (-0.005, 0, 0.005), "is unclear"),
                (AS_PUBLISHED[:3], (0, 0), "is unclear"), ((1, 1, 1, 1), (0, 0), "do not agree"),
                ((1.02, 0.9, 1, 0.86), (-0.005, 0, 0.005), "do not agree"),
                ((1.5, 0.9, 1, 0.86), (0, 0), "do not agree"),
                ((1.11, 0.9, 0.8, 0.86), (0, 0), "do not agree"),
                ((0.9, 1.11, 1, 1.16), (0, 0), "do not agree")):
            with self.subTest(factors=factors, noise=noise):
                self.assertRegex(self.report(factors, noise=noise),
                                 rf"-13.94% (These|These runs|It) {verdict}")

    def test_emulated_runs_never_agree(self):
        for flags, shown in (([], "- - -"), (["--all"], "500000 555000 +11.00%")):
            said = self.report(AS_PUBLISHED, "compare", *flags, emulated=True)
            self.assertIn(f"ops/sec {shown} emulated", said)
            self.assertIn("can neither confirm nor refute", said)
            self.assertNotIn("agrees", said)

    def test_every_form_has_it_and_the_mail_lists_the_differences(self):
        mail = self.report(AS_PUBLISHED, "report", "--mail", "--html=h", "--markdown=m")
        self.assertIn("Unlike the published set-up, sockets: 1; published: 2", mail)
        for text in (mail, (self.tmp / "h").read_text(), (self.tmp / "m").read_text()):
            self.assertIn(TITLE, text)

    def test_another_scenario_has_none(self):
        self.assertNotIn(TITLE, self.report(AS_PUBLISHED, settings={}))
