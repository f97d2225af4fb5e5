// SPDX-License-Identifier: MIT
#include "plan/arch.h"

#include <elf.h>
#include <stdio.h>

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

static uint64_t little_endian(const unsigned char *bytes, size_t count)
{
	uint64_t number = 0;

	while (count--)
		number = number << 8 | bytes[count];
	return number;
}

/* The fields are those of the kernel's Documentation/arch/x86/boot.rst. */
static int inspect_bzimage(const unsigned char head[KERNEL_HEAD_SIZE], uint64_t file_size,
			   char release[RELEASE_SIZE], struct error *err)
{
	enum {
		SETUP_SECTS = 0x1f1,
		SYSSIZE = 0x1f4,
		MAGIC = 0x202,
		VERSION = 0x20e,
		SECTOR = 512
	};
	uint64_t size =
		(head[SETUP_SECTS] + UINT64_C(1)) * SECTOR + 16 * little_endian(head + SYSSIZE, 4);
	uint64_t version = SECTOR + little_endian(head + VERSION, 2);

	if (memcmp(head + MAGIC, "HdrS", 4) != 0) {
		error_usage(err, "this is no x86_64 kernel image");
		if (!memcmp(head, ELFMAG, SELFMAG))
			return error_fix(
				err, "for a vmlinux, give arch/x86/boot/bzImage or the build tree");
		return error_fix(err,
				 "give a bzImage, a build tree, a linux-image .deb, or apt:6.12");
	}
	/* The size is rounded up to 16 bytes. */
	if (file_size + 16 <= size) {
		error_usage(err, "this kernel image is cut short");
		return error_fix(err, "build or copy it again");
	}
	release[0] = '\0';
	if (version > SECTOR && version + RELEASE_SIZE <= KERNEL_HEAD_SIZE) {
		snprintf(release, RELEASE_SIZE, "%.*s", RELEASE_SIZE - 1, head + version);
		release[strcspn(release, " /")] = '\0';
	}
	return 0;
}

static const struct arch x86_64 = {
	.name = "x86_64",
	.debian_name = "amd64",
	.qemu = "qemu-system-x86_64",
	.qemu_package = "qemu-system-x86",
	.firmware = LIST("bios-256k.bin", "linuxboot_dma.bin", "kvmvapic.bin"),
	.console = "ttyS0",
	.guest_machine = LIST("-M", "pc", "-accel", "kvm", "-cpu", "host"),
	.emulated_guest_append = "mitigations=off nokaslr rodata=off cryptomgr.notests iommu=off "
				 "pci=noearly,lastbus=0 i8042.noaux",
	/* TCG is slow at five-level page walks, and at the "rep movsb" that ERMS makes Linux use.
	 */
	.lab_machine = LIST("-M", "q35", "-accel", "tcg", "-cpu", "max,la57=off,erms=off"),
	.lab_page_size = 4096,
	/* TCG emulates AMD's virtualisation, and not Intel's. */
	.lab_kvm_modules = "kvm_amd",
	.kvm_counters = LIST("remote_tlb_flush", "remote_tlb_flush_requests", "exits", "pf_taken",
			     "pf_fixed", "pf_fast", "tlb_flush", "mmu_shadow_zapped"),
	.kvm_levels = LIST("pages_4k", "pages_2m"),
	.built_image = "arch/x86/boot/bzImage",
	.inspect_kernel = inspect_bzimage,
};

const struct arch *arch_find(const char *name)
{
	static const struct arch *const arches[] = { &x86_64 };

	for (size_t i = 0; i < ARRAY_SIZE(arches); i++)
		if (streq(arches[i]->name, name))
			return arches[i];
	return NULL;
}
