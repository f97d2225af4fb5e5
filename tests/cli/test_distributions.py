# SPDX-License-Identifier: MIT
"""Other distributions, made up from their layouts and their package managers' commands."""
import os
import re
import shutil

from cli.test_kernels import CONFIG, RELEASE, KernelCase, bz_image, write
from support import ROOT, SANITIZED, Case, run


class OwnKernel(KernelCase):
    def setUp(self):
        super().setUp()
        self.machine, self.archive = self.tmp / "machine", self.tmp / "archive"
        write(self.machine / "etc/os-release", b"ID=ubuntu\n")
        write(self.archive / "Packages", b"")
        sources = write(self.tmp / "sources.list",
                        f"deb [trusted=yes] file:{self.archive} ./\n".encode())
        apt = write(self.tmp / "apt.conf", f'Dir::Etc::SourceList "{sources}";'
                    ' Dir::Etc::SourceParts "/dev/null";'.encode())
        self.env |= {"KVMPRESS_TEST_MACHINE": str(self.machine), "APT_CONFIG": str(apt),
                     "KVMPRESS_MIRROR": ""}

    def compressed_module(self, root, compressor, release=RELEASE):
        path = root / f"lib/modules/{release}/kernel/drivers/virtio_console.ko"
        self.module(path)
        self.assertExit(run(*compressor.split(), path), 0)

    def publish(self, name, root, depends=""):
        control = f"Package: {name}\nVersion: 1\nArchitecture: all\nMaintainer: none\n{depends}"
        write(root / "DEBIAN/control", f"{control}Description: none\n".encode())
        package = self.archive / f"{name}.deb"
        self.assertExit(run("dpkg-deb", "--build", root, package), 0)
        with open(self.archive / "Packages", "a") as index:
            index.write(f"{control}Filename: ./{package.name}\nSize: {package.stat().st_size}\n"
                        f"SHA256: {run('sha256sum', package).stdout[:64]}\n\n")

    def publish_as_ubuntu(self, version, image):
        name, root = f"{version}-generic", self.folder()
        write(root / f"image/boot/vmlinuz-{name}", image).chmod(0o600)
        self.compressed_module(root / "modules", "zstd -q --rm")
        self.publish(f"linux-modules-{name}", root / "modules")
        self.publish(f"linux-image-{name}", root / "image", f"Depends: linux-modules-{name}\n")

    def test_an_installed_kernel_is_taken_and_outlasts_its_removal(self):
        """Fedora and Arch keep the image among the modules."""
        write(self.machine / f"lib/modules/{RELEASE}/vmlinuz", bz_image())
        self.compressed_module(self.machine, "xz")
        self.assertEqual(self.modules_for("auto"), ["virtio_console.ko"])
        shutil.rmtree(self.machine / "lib")
        self.assertEqual(self.modules_for("auto"), ["virtio_console.ko"])

    def test_one_without_mglru_gives_way_to_the_newest_that_apt_has(self):
        write(self.machine / "boot/vmlinuz-5.15.0-9-generic", b"old")
        write(self.machine / "boot/config-5.15.0-9-generic", CONFIG.replace(b"LRU_GEN", b"OTHER"))
        self.compressed_module(self.machine, "gzip", "5.15.0-9-generic")
        self.publish_as_ubuntu("6.8.0-9", b"older")
        self.publish_as_ubuntu("6.11.0-10", bz_image())
        self.assertEqual(self.modules_for("auto"), ["virtio_console.ko"])

    def test_a_series_comes_from_the_machines_own_archive_or_needs_a_mirror(self):
        self.publish_as_ubuntu("6.8.0-9", bz_image())
        self.publish_as_ubuntu("6.11.0-10", b"newer")
        self.assertEqual(self.modules_for("apt:6.8"), ["virtio_console.ko"])
        self.assertExit(self.image("apt:6.12"), 2, "KVMPRESS_MIRROR")

    def test_without_any_it_says_what_to_do(self):
        self.assertExit(self.image("auto"), 4, "no readable kernel", "--kernel and guest.kernel")

    def test_a_mirror_cannot_bring_its_own_keys(self):
        """Its keyring is Debian's own, but its list of packages has no signature."""
        root, keys = self.tmp / "keyring", "usr/share/keyrings/debian-archive-keyring.gpg"
        write(root / keys, open(f"/{keys}", "rb").read())
        self.publish("debian-archive-keyring", root)
        self.publish_as_ubuntu("6.12.0-1", bz_image())
        index = write(self.archive / "dists/bookworm/main/binary-amd64/Packages",
                      (self.archive / "Packages").read_bytes())
        write(self.archive / "dists/bookworm/Release", (
            f"Suite: bookworm\nDate: Sat, 01 Jan 2000 00:00:00 UTC\nSHA256:\n"
            f" {run('sha256sum', index).stdout[:64]} {index.stat().st_size}"
            " main/binary-amd64/Packages\n").encode())
        self.env["KVMPRESS_MIRROR"] = f"file:{self.archive}"
        self.assertExit(self.image("apt:6.12"), 5, "is not signed")

    def test_the_power_lab_is_debian_12s_on_a_later_debian_too(self):
        """The archive is empty, so the error names the release."""
        write(self.machine / "etc/os-release", b"ID=debian\nVERSION_CODENAME=trixie\n")
        write(self.tmp / "sources.list", f"deb file:{self.archive} trixie main\n".encode())
        for arch, release in (("ppc64el", "bookworm"), ("arm64", "trixie")):
            for script, *more in (["fetch-sysroot"], ["fetch-kernel", arch, "apt:6.12"]):
                done = run(SANITIZED / script, self.tmp / "cache", arch, *more, env=self.env)
                self.assertExit(done, 5, f"the list of packages in {release}")

    def test_a_mirror_makes_debians_the_default(self):
        plan = run(SANITIZED / "kvmpress", "run", "--dry-run",
                   env={**os.environ, "KVMPRESS_MIRROR": "file:/nowhere"})
        self.assertEqual(re.findall(r", kernel ([\w:.]+)", plan.stdout), ["apt:6.12"] * 2)


class Packages(Case):
    def installed_with(self, manager, query, present):
        for name in ("env", "cat"):
            (self.tmp / name).symlink_to(shutil.which(name))
        scripts = {"sudo": 'exec "$@"', "systemctl": "",
                   query: '[[ $1 =~ --quiet|--deptest ]] &&'
                          f' {{ [[ ${{*: -1}} =~ {present} ]]; exit; }}'}
        scripts[manager] = scripts.get(manager, "") + f'\necho "$*" >{self.tmp}/called'
        for name, text in scripts.items():
            write(self.tmp / name, f"#!/bin/bash\n{text}\n".encode()).chmod(0o755)
        self.assertExit(run(ROOT / "host-scripts/install-packages", env={"PATH": self.tmp}), 0)
        return (self.tmp / "called").read_text().split()

    def test_dnf_gets_fedoras_names_of_what_is_missing(self):
        words = self.installed_with("dnf", "rpm", "gcc")
        self.assertLessEqual({"install", "numactl-devel", "qemu-system-x86-core"}, set(words))
        self.assertFalse({"gcc", "libnuma-dev"} & set(words))

    def test_pacman_gets_archs(self):
        words = self.installed_with("pacman", "pacman", "meson")
        self.assertLessEqual({"--sync", "numactl", "libmemcached-awesome"}, set(words))
        self.assertNotIn("meson", words)
