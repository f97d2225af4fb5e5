// SPDX-License-Identifier: MIT
/* POWER9, little-endian, with KVM-HV. */
#include <elf.h>
#include <stddef.h>

#include "arch/arch.h"
#include "common/text.h"
#include "common/units.h"

/* The emulator has no Spectre mitigations to offer, and VOF boots faster than SLOF. */
#define NO_MITIGATIONS "cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off"
#define EMULATED_PSERIES NO_MITIGATIONS ",x-vof=on"
#define CAPABILITY_ADVICE                                                \
	"give QEMU's suggestion in guest.qemu_args; old firmware needs " \
	"--set guest.qemu_args='-machine " NO_MITIGATIONS "'"

#define ELF_FIELD(field) \
	little_endian(image, size, offsetof(Elf64_Ehdr, field), sizeof(((Elf64_Ehdr *)0)->field))

/* A program is an ELF file too, but it starts in user space. */
static int inspect_kernel(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			  struct error *err)
{
	if (!has_magic(image, size, 0, ELFMAG) || ELF_FIELD(e_machine) != EM_PPC64 ||
	    ELF_FIELD(e_entry) >> 60 != 0xc)
		return kernel_image_refuse("ppc64le", "a vmlinux", err);
	if (ELF_FIELD(e_shoff) > size)
		return kernel_image_cut_short(err);
	find_banner(image, size, release);
	return 0;
}

/*	cpu		: POWER9, altivec supported */
static char *cpu_model(const char *cpuinfo)
{
	return keyed_string(cpuinfo, "cpu");
}

/* QEMU calls every pseries machine emulated, and adds a hypervisor node where KVM runs it. */
static enum runs_on runs_on(void)
{
	if (firmware_says("/proc/device-tree/model", "qemu") &&
	    access("/proc/device-tree/hypervisor", F_OK))
		return RUNS_ON_EMULATOR;
	return access("/sys/firmware/opal", F_OK) ? RUNS_ON_VM : RUNS_ON_METAL;
}

static const char *mmu_mode(const json_t *host)
{
	const char *mmu = json_text_at(host, "cpu/mmu");

	return streq(mmu, "Radix") ? "the radix MMU" : *mmu ? "the hash MMU" : NULL;
}

/* Nothing else is loaded between QEMU's tree and the kernel. */
#define OUR_TREE 0x1200000
#define SKIBOOT_ENTRY 0x10 /* it takes the tree in r3 */
#define LIS_R3(address) (0x3c600000ULL | (address) >> 16)
#define BA(address) (0x48000002ULL | (address))

/*
 * Without this, Linux assumes that the radix MMU has only pages of 4K and 64K. A cell has a size's
 * code for tlbie in its top three bits, and its shift below: 4K, 64K, 2M and 1G, as on a POWER9.
 */
static const struct tree_patch radix_page_sizes = {
	.parent = "/cpus",
	.property = "ibm,processor-radix-AP-encodings",
	.cells = STRINGS("0000000c", "a0000010", "20000015", "4000001e"),
	.qemus_at = 0x1000000,
	.max_size = MIB,
	.ours_at = OUR_TREE,
	.stub_at = 0x1100000,
	.stub = LIS_R3(OUR_TREE) << 32 | BA(SKIBOOT_ENTRY),
};

#define NO_WALK "MGLRU does not walk here; add --arch x86_64"

static const struct lead leads[] = {
	{ NO_WALK, "mm/vmscan.c:walk_@(mm|p?d_range*|pte_range)" },
	{ NO_WALK, .test = "arch_has_hw_pte_young" },
	{ NO_WALK, .test = "should_walk_mmu" },
	{ "the lab has the radix MMU", "arch/powerpc/kvm/book3s_hv_rm_mmu.c:*" },
	{ "the lab has no nested guests here", "arch/powerpc/kvm/book3s_hv_nested.c:*" },
	{},
};

const struct arch ppc64le_arch = {
	.name = "ppc64le",
	.debian_name = "ppc64el",
	.triplet = "powerpc64le-linux-gnu",
	.kernel_name = "powerpc",
	.kernel_option = "CONFIG_PPC",
	/* Pages of 64K, as on Ubuntu. In 6.1 the plain flavour has them. */
	.kernel_flavours = "powerpc64le-64k powerpc64le",
	.built_image = "vmlinux",
	.inspect_kernel = inspect_kernel,
	.cpu_model = cpu_model,
	.mmu_mode = mmu_mode,
	.runs_on = runs_on,
	/* QEMU's firmware leaves the NVRAM blank. */
	.qemu = "qemu-system-ppc64",
	.qemu_package = "qemu-system-ppc",
	.console = "hvc0",
	.kvm_advice = "sudo modprobe kvm_hv, on a PowerNV machine",
	.spinlock_slow_paths =
		STRINGS("queued_spin_lock_slowpath", "native_queued_spin_lock_slowpath"),
	/* Linux 6.1 has no $arg1 here. */
	.first_argument = "%gpr3",
	.return_address = "%link",
	.kvm_counters = STRINGS(TLB_COUNTERS, "sum_exits"),
	/* Only KVM-PR counts these. */
	.kvm_uncounted = STRINGS("mmio_exits", "pf_storage", "pf_instruc"),
	.tlb_entries = 1024,
	.kvm_levels = STRINGS("num_2M_pages", "num_1G_pages"),

	.guest.machine = STRINGS("-M", "pseries,accel=kvm,kvm-type=HV", "-cpu", "host"),
	.guest.on_4k_pages = STRINGS("-M", "cap-hpt-max-page-size=4k"),
	.guest.emulated_machine = STRINGS("-M", EMULATED_PSERIES),
	.guest.emulated_append = QUICK_BOOT,
	.guest.firmware = STRINGS("slof.bin", "vof.bin"),
	.guest.refusal = { "Try appending -machine cap-", CAPABILITY_ADVICE },
	.guest.memory_step = 256 * MIB,
	.guest.largest_page = 64 * KIB,

	.lab.machine = "powernv9",
	/* On 6.2, the lab hangs in interrupts as soon as a guest runs. */
	.lab.least_qemu = QEMU_VERSION(7, 0),
	.lab.least_qemu_for_smt = QEMU_VERSION(8, 1),
	.lab.patching = { QEMU_VERSION(8, 1) },
	/* tlbie does not wait. Before 8.2, ppc_radix64_set_rc() can also write an old PTE back. */
	.lab.stale_entries = { QEMU_VERSION(9, 1) },
	/* Since ppc_radix64_check_rc(), a load leaves a clean page writable in the emulated TLB. */
	.lab.loses_dirty_from = QEMU_VERSION(8, 2),
	.lab.options = "PPC_POWERNV PPC_RADIX_MMU KVM_BOOK3S_64_HV HVC_OPAL",
	.lab.leads = leads,
	.lab.fragment = "kernel-configs/lab-ppc64le.config",
	.lab.kvm_modules = "kvm_hv",
	.lab.page_size = 64 * KIB,
	.lab.memory_step = GIB,
	.lab.real_board = true,
	.lab.huge_pages = &radix_page_sizes,
	/*
	 * QEMU 7.2 aborts at the first hrfid that it counts, and PowerNV cannot boot without one.
	 * As a nested hypervisor, KVM keeps the same radix tables, and enters a guest by a
	 * hypercall.
	 */
	.lab.counted = { "pseries,cap-nested-hv=on," EMULATED_PSERIES, "POWER9",
			 "PPC_PSERIES PPC_OF_BOOT_TRAMPOLINE PPC_RADIX_MMU KVM_BOOK3S_64_HV HVC_CONSOLE",
			 QEMU_VERSION(7, 0) },
};

const struct arch *const published_arch = &ppc64le_arch;
