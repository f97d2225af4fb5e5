// SPDX-License-Identifier: MIT
#include "plan/kernel-format.h"

#include <ctype.h>
#include <elf.h>
#include <stddef.h>
#include <stdio.h>

#define BANNER "Linux version "

/* Bytes past the end read as 0. */
static uint64_t little_endian(const unsigned char *image, size_t size, uint64_t at, size_t count)
{
	uint64_t number = 0;

	while (count--)
		number = number << 8 | (at < size && at + count < size ? image[at + count] : 0);
	return number;
}

static bool has_magic(const unsigned char *image, size_t size, size_t at, const char *magic)
{
	return size >= at + strlen(magic) && !memcmp(image + at, magic, strlen(magic));
}

static void copy_release(char release[RELEASE_SIZE], const unsigned char *from, size_t most)
{
	snprintf(release, RELEASE_SIZE, "%.*s", (int)MIN(most, RELEASE_SIZE - 1), from);
	release[strcspn(release, " /")] = '\0';
}

static void find_banner(const unsigned char *image, size_t size, char release[RELEASE_SIZE])
{
	const unsigned char *at = image, *end = image + size;

	release[0] = '\0';
	while (!*release && (at = memmem(at, end - at, BANNER, strlen(BANNER)))) {
		at += strlen(BANNER);
		if (at < end && isdigit(*at))
			copy_release(release, at, end - at);
	}
}

static int refuse(const char *arch, const char *kind, struct error *err)
{
	error_usage(err, "this is no %s kernel image", arch);
	return error_fix(err,
			 "give %s, a build tree, a linux-image .deb, or apt:6.12; or check --arch",
			 kind);
}

static int cut_short(struct error *err)
{
	error_usage(err, "this kernel image is cut short");
	return error_fix(err, "build or copy it again");
}

/* The fields are those of the kernel's Documentation/arch/x86/boot.rst. */
int inspect_x86_64_kernel(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			  struct error *err)
{
	enum {
		SETUP_SECTS = 0x1f1,
		SYSSIZE = 0x1f4,
		MAGIC = 0x202,
		VERSION = 0x20e,
		SECTOR = 512
	};
	uint64_t whole = (little_endian(image, size, SETUP_SECTS, 1) + 1) * SECTOR +
			 16 * little_endian(image, size, SYSSIZE, 4);
	uint64_t version = SECTOR + little_endian(image, size, VERSION, 2);

	if (!has_magic(image, size, MAGIC, "HdrS")) {
		refuse("x86_64", "a bzImage", err);
		if (has_magic(image, size, 0, ELFMAG))
			error_fix(
				err,
				"for a vmlinux, give arch/x86/boot/bzImage or the build tree; or check --arch");
		return -1;
	}
	/* The size is rounded up to 16 bytes. */
	if (size + 16 <= whole)
		return cut_short(err);
	release[0] = '\0';
	if (version > SECTOR && version < size)
		copy_release(release, image + version, size - version);
	return 0;
}

/* Documentation/arch/arm64/booting.rst. QEMU unpacks gzip, and from 8.0 on EFI's zboot. */
int inspect_aarch64_kernel(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			   struct error *err)
{
	if (!has_magic(image, size, 0x38, "ARM\x64") && !has_magic(image, size, 0, "\x1f\x8b") &&
	    !has_magic(image, size, 4, "zimg"))
		return refuse("aarch64", "arch/arm64/boot/Image", err);
	find_banner(image, size, release);
	return 0;
}

#define ELF_FIELD(field) \
	little_endian(image, size, offsetof(Elf64_Ehdr, field), sizeof(((Elf64_Ehdr *)0)->field))

/* A program is an ELF file too, but it starts in user space. */
int inspect_ppc64le_kernel(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			   struct error *err)
{
	if (!has_magic(image, size, 0, ELFMAG) || ELF_FIELD(e_machine) != EM_PPC64 ||
	    ELF_FIELD(e_entry) >> 60 != 0xc)
		return refuse("ppc64le", "a vmlinux", err);
	if (ELF_FIELD(e_shoff) > size)
		return cut_short(err);
	find_banner(image, size, release);
	return 0;
}
