// SPDX-License-Identifier: MIT
#include "plan/arch.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "common/clock.h"
#include "common/units.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define TLB_COUNTERS "remote_tlb_flush", "remote_tlb_flush_requests"
#define QUICK_BOOT "mitigations=off nokaslr rodata=off cryptomgr.notests"
/* In QEMU 7.2 that instruction can spoil the flags, as when it follows a fault. */
#define NO_CMPXCHG16B "clearcpuid=141"

#ifdef __x86_64__
/* The clock beside the counter. Of several tries, the one that was disturbed least counts. */
static uint64_t read_tsc_at(uint64_t *ns)
{
	uint64_t least = UINT64_MAX, ticks = 0;

	for (int i = 0; i < 16; i++) {
		uint64_t before = __builtin_ia32_rdtsc(), now = clock_ns();
		uint64_t spent = __builtin_ia32_rdtsc() - before;

		if (spent < least) {
			least = spent;
			ticks = before + spent / 2;
			*ns = now;
		}
	}
	return ticks;
}

/*
 * An emulated CPU's TSC is this machine's own. The lab's kernel first estimates its rate against an
 * emulated timer, often 0.1% off, and corrects that a second later. KVM keeps the rate that it saw
 * when it started, and a guest's timers stall if that is more than 0.025% too low. So the kernel is
 * told the rate. It is measured once, and rounded to 100 kHz.
 */
static const char *tsc_append(void)
{
	static char word[48];
	uint64_t start_ns = 0, end_ns = 0, ticks;

	if (*word)
		return word;
	ticks = read_tsc_at(&start_ns);
	sleep_ms(20);
	ticks = read_tsc_at(&end_ns) - ticks;
	snprintf(word, sizeof(word), "tsc_early_khz=%.0f00",
		 (double)ticks * 1e4 / (double)(end_ns - start_ns));
	return word;
}
#endif

static const struct arch x86_64 = {
	.name = "x86_64",
	.debian_name = "amd64",
	.triplet = "x86_64-linux-gnu",
	.kernel_flavours = "amd64",
	.built_image = "arch/x86/boot/bzImage",
	.inspect_kernel = inspect_x86_64_kernel,
	.qemu = "qemu-system-x86_64",
	.qemu_package = "qemu-system-x86",
	.console = "ttyS0",
	.kvm_advice =
		"sudo modprobe kvm_intel (or kvm_amd), with virtualisation on in the firmware",
	.kvm_counters = LIST(TLB_COUNTERS, "exits", "pf_taken", "pf_fixed", "pf_fast", "tlb_flush",
			     "mmu_shadow_zapped"),
	.kvm_levels = LIST("pages_4k", "pages_2m"),

	.guest.machine = LIST("-M", "pc", "-accel", "kvm", "-cpu", "host"),
	.guest.emulated_append =
		QUICK_BOOT " iommu=off pci=noearly,lastbus=0 i8042.noaux " NO_CMPXCHG16B,
	.guest.firmware = LIST("bios-256k.bin", "linuxboot_dma.bin", "kvmvapic.bin"),
	.guest.memory_step = MIB,

	.lab.machine = "q35",
	/* TCG is slow at five-level walks, and at the "rep movsb" that ERMS makes Linux use. */
	.lab.cpu = "max,la57=off,erms=off",
	/* TCG emulates AMD's virtualisation, and not Intel's. */
	.lab.kvm_modules = "kvm_amd",
	.lab.options = "KVM KVM_AMD SERIAL_8250_CONSOLE",
	/* An NMI then prints the stack of every CPU. */
	.lab.append = "unknown_nmi_panic panic_print=64",
	.lab.emulated_append = NO_CMPXCHG16B,
#ifdef __x86_64__
	.lab.clock_append = tsc_append,
#endif
	.lab.page_size = 4 * KIB,
	.lab.memory_step = MIB,
};

static const struct arch aarch64 = {
	.name = "aarch64",
	.debian_name = "arm64",
	.triplet = "aarch64-linux-gnu",
	.kernel_flavours = "arm64",
	.built_image = "arch/arm64/boot/Image",
	.inspect_kernel = inspect_aarch64_kernel,
	.qemu = "qemu-system-aarch64",
	.qemu_package = "qemu-system-arm",
	.console = "ttyAMA0",
	.kvm_advice = "the firmware must start the kernel at EL2",
	.kvm_counters = LIST(TLB_COUNTERS, "exits", "mmio_exit_user", "mmio_exit_kernel"),
	.kvm_levels = LIST(NULL),

	.guest.machine = LIST("-M", "virt,gic-version=host", "-accel", "kvm", "-cpu", "host"),
	.guest.emulated_append = QUICK_BOOT,
	.guest.firmware = LIST(NULL),
	.guest.ram_base = GIB,
	.guest.memory_step = MIB,

	.lab.machine = "virt,virtualization=on,gic-version=3",
	/* With max, emulating pointer authentication takes most of the time. */
	.lab.cpu = "neoverse-n1",
	.lab.options = "KVM SERIAL_AMBA_PL011_CONSOLE PCI_HOST_GENERIC",
	.lab.kvm_modules = "kvm",
	.lab.page_size = 4 * KIB,
	.lab.memory_step = 2 * MIB,
};

static const struct arch ppc64le = {
	.name = "ppc64le",
	.debian_name = "ppc64el",
	.triplet = "powerpc64le-linux-gnu",
	/* Pages of 64K, as on Ubuntu. In 6.1 the plain flavour has them. */
	.kernel_flavours = "powerpc64le-64k powerpc64le",
	.built_image = "vmlinux",
	.inspect_kernel = inspect_ppc64le_kernel,
	.qemu = "qemu-system-ppc64",
	.qemu_package = "qemu-system-ppc",
	.console = "hvc0",
	.kvm_advice = "sudo modprobe kvm_hv, on a PowerNV machine",
	.untraced_spinlocks = true,
	.kvm_counters = LIST(TLB_COUNTERS, "sum_exits", "mmio_exits", "pf_storage", "pf_instruc"),
	.kvm_levels = LIST("num_2M_pages", "num_1G_pages"),

	.guest.machine = LIST("-M", "pseries,accel=kvm,kvm-type=HV", "-cpu", "host"),
	.guest.on_4k_pages = LIST("-M", "cap-hpt-max-page-size=4k"),
	/* The emulator has no Spectre mitigations to offer, and VOF boots faster than SLOF. */
	.guest.emulated_machine = LIST(
		"-M", "cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off,x-vof=on"),
	.guest.emulated_append = QUICK_BOOT,
	.guest.firmware = LIST("slof.bin", "vof.bin"),
	.guest.memory_step = 256 * MIB,

	.lab.machine = "powernv9",
	.lab.options = "PPC_POWERNV PPC_RADIX_MMU KVM_BOOK3S_64_HV HVC_OPAL",
	.lab.kvm_modules = "kvm_hv",
	.lab.page_size = 64 * KIB,
	.lab.memory_step = GIB,
	.lab.real_board = true,
};

const struct arch *arch_find(const char *name)
{
	static const struct arch *const arches[] = { &x86_64, &aarch64, &ppc64le };

	for (size_t i = 0; i < ARRAY_SIZE(arches); i++)
		if (streq(arches[i]->name, name) || streq(arches[i]->debian_name, name))
			return arches[i];
	return NULL;
}

const struct arch *host_arch(struct error *err)
{
	const struct arch *arch;
	struct utsname name;

	uname(&name);
	arch = arch_find(name.machine);
	if (!arch)
		error_set(err, STATUS_SKIP, "kvmpress needs " ARCH_NAMES ", and this is %s",
			  name.machine);
	return arch;
}
