// SPDX-License-Identifier: MIT
/* x86-64. */
#include <elf.h>
#include <stdio.h>

#include "arch/arch.h"
#include "common/cycles.h"
#include "common/text.h"
#include "common/units.h"

/* The fields are those of the kernel's Documentation/arch/x86/boot.rst. */
#define SETUP_SECTS 0x1f1
#define SYSSIZE 0x1f4
#define MAGIC 0x202
#define VERSION 0x20e
#define SECTOR 512

static int inspect_kernel(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			  struct error *err)
{
	uint64_t whole = (little_endian(image, size, SETUP_SECTS, 1) + 1) * SECTOR +
			 16 * little_endian(image, size, SYSSIZE, 4);
	uint64_t version = SECTOR + little_endian(image, size, VERSION, 2);

	if (!has_magic(image, size, MAGIC, "HdrS")) {
		kernel_image_refuse("x86_64", "a bzImage", err);
		if (has_magic(image, size, 0, ELFMAG))
			error_fix(
				err,
				"for a vmlinux, give arch/x86/boot/bzImage or the build tree; or check --arch");
		return -1;
	}
	/* The size is rounded up to 16 bytes. */
	if (size + 16 <= whole)
		return kernel_image_cut_short(err);
	release[0] = '\0';
	if (version > SECTOR && version < size)
		copy_release(release, image + version, size - version);
	return 0;
}

/*	model name	: AMD EPYC 7B12 */
static char *cpu_model(const char *cpuinfo)
{
	return keyed_string(cpuinfo, "model name");
}

static const char *const mmu_names[] = { "the TDP MMU", "the older MMU", "shadow paging", NULL };

static bool is_intel(const json_t *host)
{
	return strstr(json_text_at(host, "cpu/flags"), " vmx");
}

static const char *cpu_kind(const json_t *host)
{
	if (is_intel(host))
		return "Intel";
	return strstr(json_text_at(host, "cpu/flags"), " svm") ? "AMD" : NULL;
}

static const char *mmu_mode(const json_t *host)
{
	const json_t *all = json_object_get(host, "kvm_parameters");
	const char *tdp = json_get_text(all, is_intel(host) ? "kvm_intel/parameters/ept" :
							      "kvm_amd/parameters/npt");

	if (!*tdp)
		return NULL;
	if (!strchr("Y1", *tdp))
		return mmu_names[2];
	return mmu_names[!streq(json_get_text(all, "kvm/parameters/tdp_mmu"), "Y")];
}

#define NO_ACCESSED_BITS "needs an Intel CPU with kvm_intel.eptad=0"

static const struct lead leads[] = {
	{ "needs an Intel CPU, as with --set lab.accel=kvm", "arch/x86/kvm/vmx/*",
	  .cpu_flag = "vmx" },
	{ "needs an AMD CPU, as the emulator has", "arch/x86/kvm/svm/*", .cpu_flag = "svm" },
	{ NO_ACCESSED_BITS, "arch/x86/kvm/*", "ad_enabled", "vmx" },
	{ NO_ACCESSED_BITS, "arch/x86/kvm/*", "is_access_track_spte", "vmx" },
	{ "try --matrix mmu", "arch/x86/kvm/mmu*", .by_mode = true },
	{ "try --matrix mmu", "arch/x86/kvm/*", "tdp_", .by_mode = true },
	{ "try --matrix mmu", "arch/x86/kvm/*", "npt_enabled", .by_mode = true },
	{ "add --arch ppc64le", .test = "arch_has_hw_pte_young" },
	{},
};

#ifdef __x86_64__
#include <cpuid.h>

static enum runs_on runs_on(void)
{
	unsigned int eax, ebx, ecx, edx, signature[3];

	__cpuid(1, eax, ebx, ecx, edx);
	if (!(ecx >> 31))
		return RUNS_ON_METAL;
	__cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
	return !memcmp(signature, "TCGTCGTCGTCG", sizeof(signature)) ? RUNS_ON_EMULATOR :
								       RUNS_ON_VM;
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

	if (!*word)
		snprintf(word, sizeof(word), "tsc_early_khz=%.0f00", cycles_per_ns(20) * 1e4);
	return word;
}

/* Hygon's CPUs have AMD's extensions, and all others Intel's. */
static const struct nesting *nesting(void)
{
	static const struct nesting amd = { "kvm_amd", "KVM_AMD" };
	static const struct nesting intel = { "kvm_intel", "KVM_INTEL" };
	unsigned int eax, ebx, ecx, edx;

	__cpuid(0, eax, ebx, ecx, edx);
	return ebx == signature_AMD_ebx || !memcmp(&ebx, "Hygo", sizeof(ebx)) ? &amd : &intel;
}
#endif

const struct arch x86_64_arch = {
	.name = "x86_64",
	.debian_name = "amd64",
	.triplet = "x86_64-linux-gnu",
	.kernel_name = "x86",
	.kernel_option = "CONFIG_X86",
	.kernel_flavours = "amd64",
	.built_image = "arch/x86/boot/bzImage",
	.early_console = "earlyprintk=serial",
	.inspect_kernel = inspect_kernel,
	.direct_boot_option = "CONFIG_PVH",
	.cpu_model = cpu_model,
	.cpu_kind = cpu_kind,
	.mmu_mode = mmu_mode,
	.cpu_flags = "flags",
	.kvm_parameters = STRINGS("kvm_amd.npt=", "kvm_intel.ept=", "kvm.tdp_mmu="),
	.qemu = "qemu-system-x86_64",
	.qemu_package = "qemu-system-x86",
	.console = "ttyS0",
	.kvm_advice =
		"sudo modprobe kvm_intel (or kvm_amd), with virtualisation on in the firmware",
	.first_argument = "$arg1",
	.return_address = "$stack0",
	.tlb_entries = 4096,
	.kvm_counters = STRINGS(TLB_COUNTERS, "exits", "pf_taken", "pf_fixed", "pf_fast",
				"tlb_flush", "mmu_shadow_zapped"),
	.kvm_levels = STRINGS("pages_4k", "pages_2m"),

	.guest.machine = STRINGS("-M", "pc", "-accel", "kvm", "-cpu", "host"),
	/* Each access to a device is an exit, and SeaBIOS makes far more of them. */
	.guest.emulated_machine = STRINGS("-bios", "qboot.rom"),
	.guest.emulated_append = QUICK_BOOT " iommu=off pci=noearly,lastbus=0 i8042.noaux",
	.guest.firmware = STRINGS("bios-256k.bin", "qboot.rom", "linuxboot_dma.bin", "pvh.bin",
				  "kvmvapic.bin"),
	.guest.memory_step = MIB,
	.guest.largest_page = 4 * KIB,

	.lab.machine = "q35",
	/*
	 * TCG is slow at five-level walks, and at the "rep movsb" that ERMS makes Linux use. With
	 * FSRM but no ERMS, which no real CPU has, Linux 6.1 hangs at boot.
	 */
	.lab.cpu = "max,la57=off,erms=off,fsrm=off",
	/* On AMD's CPUs, Linux sees threads only by a feature and a leaf that TCG omits. */
	.lab.smt_features = "topoext=on,x-force-features=on,min-xlevel=0x8000001e",
	/* TCG emulates AMD's virtualisation, and not Intel's. */
	.lab.kvm_modules = "kvm_amd",
	.lab.mmu_modes = STRINGS("kvm.tdp_mmu=1", "kvm.tdp_mmu=0", "kvm_amd.npt=0"),
	.lab.hardware_mmu_modes =
		STRINGS("kvm.tdp_mmu=1", "kvm.tdp_mmu=0", "kvm_amd.npt=0 kvm_intel.ept=0"),
	.lab.mmu_names = mmu_names,
	.lab.mmu_files = "arch/x86/kvm/mmu*",
	.lab.leads = leads,
	.lab.fragment = "kernel-configs/lab-x86_64.config",
	/* cmpxchg16b can spoil the flags, as when it follows a fault. */
	.lab.bad_instruction = { QEMU_VERSION(8, 1), "clearcpuid=141" },
	/*
	 * A guest's XSETBV does not exit, so KVM keeps loading an XCR0 without SSE, and the guest's
	 * XSAVE loses those registers. Linux notices only if the CPU has AVX or protection keys.
	 */
	.lab.guest_registers = { QEMU_VERSION(8, 2), "noxsave" },
	/* Since 8.1, a page is locked against writes before it is translated. */
	.lab.patching = { QEMU_VERSION(8, 1), "Oops: int3" },
	/* Before, a guest with paging off, as in its firmware, bypasses the nested page tables. */
	.lab.least_qemu_for_linux = QEMU_VERSION(7, 2),
	/* See nudge() in machine/agent.c. 10.0 has the fault, and 11.1 does not. */
	.lab.lost_interrupts = { QEMU_VERSION(11, 1) },
	/*
	 * On each XRSTOR, any CPU of QEMU's rewrites a word of the first one's flags, without a
	 * lock (cpu_clear_ignne()). That word also says whether nested paging is on.
	 */
	.lab.first_cpu_unsafe = true,
	.lab.options = "KVM KVM_AMD SERIAL_8250_CONSOLE",
	/* An NMI then prints the stack of every CPU. */
	.lab.append = "unknown_nmi_panic panic_print=64 " NO_CRYPTO_TESTS,
	.lab.counted_append = "tsc_early_khz=1000000",
#ifdef __x86_64__
	.runs_on = runs_on,
	.lab.clock_append = tsc_append,
	.lab.nesting = nesting,
#endif
	.lab.page_size = 4 * KIB,
	.lab.memory_step = MIB,
};
