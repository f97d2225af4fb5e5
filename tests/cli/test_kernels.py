"""Each way to name a kernel leads to its image and its modules. These kernels are never booted."""
import hashlib
import os
import struct
import subprocess

from support import ROOT, SANITIZED, Case, run

RELEASE = "9.9.0-test"
CONFIG = (ROOT / "kernel-configs/lab-x86_64.config").read_bytes() + b"CONFIG_EVENT_TRACING=y\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def bz_image():
    image = bytearray(4096)
    struct.pack_into("<BxxI", image, 0x1f1, 4, 16)
    struct.pack_into("<4s8xH", image, 0x202, b"HdrS", 0x200)
    image[0x400:0x400 + len(RELEASE)] = RELEASE.encode()
    return image


class KernelCase(Case):
    def setUp(self):
        super().setUp()
        self.env = {**os.environ, "XDG_CACHE_HOME": str(self.tmp / "cache")}

    def module(self, path, depends=""):
        source = write(self.tmp / "module.c", b'__attribute__((section(".modinfo"), used))'
                       + f' static const char info[] = "depends={depends}";'.encode())
        self.assertExit(run("cc", "-c", source, "-o", write(path, b"")), 0)

    def image(self, kernel):
        return run(SANITIZED / "kvmpress", "image", "--native", "--set", f"guest.kernel={kernel}",
                   env=self.env)

    def modules_for(self, kernel):
        done = self.image(kernel)
        self.assertExit(done, 0)
        paths = dict(line.split(" ", 1) for line in done.stdout.splitlines())
        with open(paths["guest-kernel"], "rb") as image:
            self.assertEqual(image.read(), bz_image())
        names = run("cpio", "--list", "--file", paths["guest-image"]).stdout.split()
        return [name.split("-", 1)[1] for name in names if name.startswith("modules/")]


class Kernels(KernelCase):
    def test_a_build_tree_gives_only_its_current_modules(self):
        tree = self.tmp / "my linux"
        image = write(tree / "arch/x86/boot/bzImage", bz_image())
        write(tree / ".config", CONFIG + b"CONFIG_MODULES=y\n")
        write(tree / "modules.order", b"drivers/virtio_console.o\ndrivers/virtio-ring.o\n")
        self.module(tree / "drivers/virtio_console.ko", "virtio_ring")
        self.module(tree / "drivers/virtio-ring.ko")
        self.module(tree / "drivers/virtio_pci.ko")
        for name in (tree, image):
            self.assertEqual(self.modules_for(name), ["virtio_ring.ko", "virtio_console.ko"])
        write(tree / ".config", CONFIG + b"# CONFIG_MODULES is not set\n")
        self.assertEqual(self.modules_for(tree), [])

    def test_a_build_tree_is_told_every_option_that_it_lacks(self):
        image = write(self.tmp / "linux/arch/x86/boot/bzImage", bz_image())
        write(self.tmp / "linux/.config",
              CONFIG.replace(b"CONFIG_EPOLL=y", b"# CONFIG_EPOLL is not set")
              .replace(b"CONFIG_VIRTIO_PCI=y", b"CONFIG_VIRTIO_PCI_LEGACY=y"))
        self.assertExit(self.image(image), 4, "lacks CONFIG_EPOLL, CONFIG_VIRTIO_PCI\n")

    def test_a_package_and_an_image_with_its_modules_beside_it(self):
        root, package = self.tmp / "root", self.tmp / "kernel.deb"
        write(root / "DEBIAN/control", b"Package: linux-image-test\nVersion: 1\nArchitecture: all\n"
              b"Maintainer: none\nDescription: none\n")
        self.assertExit(run("dpkg-deb", "--build", root, package), 0)
        self.assertExit(self.image(package), 2, "no package with a kernel in it")

        image = write(root / f"boot/vmlinuz-{RELEASE}", bz_image())
        self.module(root / f"lib/modules/{RELEASE}/kernel/virtio_pci.ko")
        self.assertExit(run("dpkg-deb", "--build", root, package), 0)
        for name in (package, image):
            self.assertEqual(self.modules_for(name), ["virtio_pci.ko"])


class Unpacking(Case):
    def unpacked(self, payload):
        image = bz_image()
        struct.pack_into("<II", image, 0x248, len(image) - 5 * 512, len(payload))
        image += payload + b"the decompressor's own data"
        done = run(ROOT / "host-scripts/libexec/unpack-kernel", self.tmp / "cache",
                   write(self.tmp / "bzImage", image), hashlib.sha256(image).hexdigest())
        self.assertExit(done, 0)
        with open(done.stdout.strip(), "rb") as result:
            return image, result.read()

    def test_a_bzimage_gives_its_vmlinux_or_is_left_to_decompress_itself(self):
        vmlinux = write(self.tmp / "vmlinux", b"\x7fELF" * 1000)
        size = struct.pack("<I", 4000)
        for tool, end in (("gzip", b""), ("xz", size), ("zstd", size)):
            payload = subprocess.check_output([tool, "-c", vmlinux]) + end
            self.assertEqual(self.unpacked(payload)[1], vmlinux.read_bytes(), tool)
        self.assertEqual(*self.unpacked(b"\x02\x21\x4c\x18 as LZ4 begins"))


class Kexec(KernelCase):
    """All of these end before anything is changed."""

    def ab(self, *kernels, flags=("--native", "--kexec")):
        return run(SANITIZED / "kvmpress", "ab", "--dry-run", *flags,
                   *(f"--kernel={kernel}" for kernel in kernels))

    def test_it_takes_a_flag_of_its_own(self):
        self.assertExit(self.ab("a", "b", flags=["--native"]), 2, "must reboot", "--kexec")
        self.assertExit(self.ab("a", "b", flags=["--kexec"]), 2, "needs --native")
        self.assertExit(self.ab("a"), 2, "two or more --kernel")

    def test_a_kernel_must_be_installed(self):
        self.assertExit(self.ab("apt:6.1", "apt:6.12"), 2, "only an installed kernel")
        image = write(self.tmp / "bzImage", bz_image())
        self.assertExit(self.ab(image, image), 2, f"no /lib/modules/{RELEASE}", "modules_install")
