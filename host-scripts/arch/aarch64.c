// SPDX-License-Identifier: MIT
/* arm64. */
#include "arch/arch.h"
#include "common/text.h"
#include "common/units.h"

/* Offsets in an Image (Documentation/arch/arm64/booting.rst), and in its PE header. */
#define MAGIC 0x38
#define PE_HEADER 0x3c
#define PE_SECTIONS 6
#define PE_OPTIONS_SIZE 20
#define PE_OPTIONS 24
#define SECTION_SIZE 40
#define SECTION_RAW_SIZE 16
#define SECTION_RAW_START 20

/* Image.gz, or EFI's zboot. Which of those QEMU can unpack depends on its version. */
static bool kernel_is_packed(const unsigned char *image, size_t size)
{
	return has_magic(image, size, 0, "\x1f\x8b") || has_magic(image, size, 4, "zimg");
}

/* Only a kernel with an EFI stub says how long its file is. For others, this is 0. */
static uint64_t whole_size(const unsigned char *image, size_t size)
{
	uint64_t pe = little_endian(image, size, PE_HEADER, 4);
	uint64_t last = pe + PE_OPTIONS + little_endian(image, size, pe + PE_OPTIONS_SIZE, 2) +
			(little_endian(image, size, pe + PE_SECTIONS, 2) - 1) * SECTION_SIZE;

	if (!has_magic(image, size, pe, "PE"))
		return 0;
	return little_endian(image, size, last + SECTION_RAW_START, 4) +
	       little_endian(image, size, last + SECTION_RAW_SIZE, 4);
}

static int inspect_kernel(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			  struct error *err)
{
	if (!has_magic(image, size, MAGIC, "ARM\x64"))
		return kernel_image_refuse("aarch64", "arch/arm64/boot/Image", err);
	find_banner(image, size, release);
	return !*release || size < whole_size(image, size) ? kernel_image_cut_short(err) : 0;
}

/*
 *	CPU implementer	: 0x41
 *	CPU part	: 0xd0c
 */
static char *cpu_model(const char *cpuinfo)
{
	auto_free char *maker = keyed_string(cpuinfo, "CPU implementer");
	auto_free char *part = keyed_string(cpuinfo, "CPU part");

	return maker && part ? xasprintf("implementer %s, part %s", maker, part) : NULL;
}

static const char *cpu_kind(const json_t *host)
{
	const char *model = json_text_at(host, "cpu/model");

	return streq(model, "implementer 0x41, part 0xd0c") ? "Arm Neoverse N1" : NULL;
}

/* The CPU has no bit for it, so go by the names that virtual boards give themselves. */
static enum runs_on runs_on(void)
{
	bool virtual = firmware_says("/proc/device-tree/compatible", "dummy-virt") ||
		       firmware_says("/sys/class/dmi/id/sys_vendor", "QEMU") ||
		       firmware_says("/sys/class/dmi/id/product_name", "Virtual");

	return virtual ? RUNS_ON_VM : RUNS_ON_METAL;
}

static const struct lead leads[] = {
	{ "the lab runs KVM with VHE", "arch/arm64/kvm/@(pkvm.c|hyp/nvhe/*):*" },
	{ "the lab has no nested guests here", "arch/arm64/kvm/*nested.c:*" },
	{ "add --arch ppc64le", .test = "arch_has_hw_pte_young" },
	{},
};

const struct arch aarch64_arch = {
	.name = "aarch64",
	.debian_name = "arm64",
	.triplet = "aarch64-linux-gnu",
	.kernel_name = "arm64",
	.kernel_option = "CONFIG_ARM64",
	.kernel_flavours = "arm64",
	.built_image = "arch/arm64/boot/Image",
	.kernel_is_packed = kernel_is_packed,
	.inspect_kernel = inspect_kernel,
	.cpu_model = cpu_model,
	.cpu_kind = cpu_kind,
	.cpu_flags = "Features",
	.runs_on = runs_on,
	.qemu = "qemu-system-aarch64",
	.qemu_package = "qemu-system-arm",
	.console = "ttyAMA0",
	.kvm_advice = "the firmware must start the kernel at EL2",
	.first_argument = "$arg1",
	.return_address = "%lr",
	.tlb_entries = 2048,
	.kvm_counters = STRINGS(TLB_COUNTERS, "exits", "mmio_exit_user", "mmio_exit_kernel"),
	.kvm_levels = STRINGS(NULL),

	.guest.machine = STRINGS("-M", "virt,gic-version=host", "-accel", "kvm", "-cpu", "host"),
	.guest.emulated_append = QUICK_BOOT,
	.guest.firmware = STRINGS(NULL),
	.guest.ram_base = GIB,
	.guest.memory_step = MIB,
	.guest.largest_page = 64 * KIB,

	.lab.machine = "virt,virtualization=on,gic-version=3",
	/* With max, emulating pointer authentication takes most of the time. */
	.lab.cpu = "neoverse-n1",
	/* Older ones lack that CPU. With max on 6.2, a guest's data came back corrupt. */
	.lab.least_qemu = QEMU_VERSION(7, 1),
	.lab.patching = { QEMU_VERSION(8, 1) },
	.lab.options = "KVM SERIAL_AMBA_PL011_CONSOLE PCI_HOST_GENERIC",
	.lab.fragment = "kernel-configs/lab-aarch64.config",
	.lab.leads = leads,
	.lab.kvm_modules = "kvm",
	.lab.page_size = 4 * KIB,
	.lab.memory_step = 2 * MIB,
};
