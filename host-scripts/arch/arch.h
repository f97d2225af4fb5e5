/* SPDX-License-Identifier: MIT */
/* Every fact that differs between architectures. Each has a file here that fills this in. */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include "common/error.h"
#include "common/json.h"
#include "common/list.h"

#define RELEASE_SIZE 65
#define ARCH_NAMES "x86_64, aarch64 or ppc64le"

#define TLB_COUNTERS "remote_tlb_flush", "remote_tlb_flush_requests"
/* Leaves out the self-tests of ciphers, and a source of entropy that times itself. */
#define NO_CRYPTO_TESTS "cryptomgr.notests initcall_blacklist=jent_mod_init"
#define QUICK_BOOT "mitigations=off nokaslr rodata=off init_on_alloc=0 " NO_CRYPTO_TESTS

enum runs_on {
	RUNS_ON_METAL,
	RUNS_ON_VM,
	RUNS_ON_EMULATOR
};

/* A reason for which QEMU may refuse to start a guest. */
struct refusal {
	const char *sign; /* a part of its message; NULL if there is no such reason */
	const char *fix;
};

/* Versions of QEMU compare as numbers. 0 stands for one that is not known. */
#define QEMU_VERSION(major, minor) (100 * (major) + (minor))

/* A fault of QEMU's emulation. */
struct qemu_fault {
	unsigned int fixed; /* the first version without it; 0 if there is no such fault */
	const char *text;
};

static inline bool qemu_has_fault(unsigned int version, struct qemu_fault fault)
{
	return version < fault.fixed;
}

/* What a lab needs to run under this machine's KVM, which depends on the processor's maker. */
struct nesting {
	const char *module, *option;
};

/*
 * A property that QEMU leaves out of a board's device tree. It takes no other tree, and writes its
 * own last. So ours lies elsewhere, and each CPU starts in a stub that tells the firmware of it.
 */
struct tree_patch {
	const char *parent; /* each of its children gets the property */
	const char *property;
	const char *const *cells; /* in hexadecimal */
	uint64_t qemus_at, max_size, ours_at, stub_at;
	uint64_t stub; /* its code, big-endian */
};

/* What would run a line that never ran. Each further member that is set narrows it. */
struct lead {
	const char *advice;
	const char *place;    /* a pattern for FILE:FUNCTION */
	const char *test;     /* a part of the condition that kept the line from running */
	const char *cpu_flag; /* that the lab lacks */
	bool by_mode;	      /* the checks ran in only one MMU mode */
};

/* Lists of strings end with NULL. */
struct arch {
	const char *name; /* as uname gives it */
	const char *debian_name, *triplet;
	const char *kernel_name;     /* for ARCH= */
	const char *kernel_option;   /* that only its kernels have */
	const char *kernel_flavours; /* Debian's, the best first */
	const char *built_image;     /* within a build tree */
	/* Whether an image is compressed as a whole, so that unpack-kernel must come first. */
	bool (*kernel_is_packed)(const unsigned char *image, size_t size); /* may be NULL */
	/* May be NULL. With this option, QEMU can boot what an image would decompress by itself. */
	const char *direct_boot_option;
	const char *early_console; /* has the kernel's decompressor print its errors; may be NULL */
	/* Fails with STATUS_USAGE. Gives the release, or "" if the image hides it. */
	int (*inspect_kernel)(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			      struct error *err);

	enum runs_on (*runs_on)(void);		 /* only ever called for this machine's own */
	char *(*cpu_model)(const char *cpuinfo); /* NULL if /proc/cpuinfo names none */
	/* Both take the description of a host. Each may be NULL, or give NULL. */
	const char *(*cpu_kind)(const json_t *host);
	const char *(*mmu_mode)(const json_t *host);
	const char *cpu_flags;		   /* its line with the CPU's features; may be NULL */
	const char *const *kvm_parameters; /* that users write without their module; may be NULL */
	const char *qemu, *qemu_package;
	const char *console;
	const char *kvm_advice; /* for when there is no /dev/kvm */
	/* Where mmu_lock is a spinlock, the names that a waiter's function may have; else NULL. */
	const char *const *spinlock_slow_paths;
	/* At a function's entry, as a kprobe fetches them. */
	const char *first_argument, *return_address;
	const char *const *kvm_counters, *const *kvm_levels; /* in debugfs */
	const char *const *kvm_uncounted; /* files there that stay at 0; may be NULL */
	uint64_t tlb_entries; /* the most that a core is likely to have, for small pages */

	struct {
		const char *const *machine;
		const char *const *on_4k_pages; /* more arguments on such a host */
		/* Both skip what is slow, or missing, only in an emulator. */
		const char *const *emulated_machine;
		const char *emulated_append;
		const char *const *firmware; /* the files that its QEMU needs */
		struct refusal refusal;
		uint64_t ram_base; /* the guest-physical address of the first byte of RAM */
		uint64_t memory_step;
		uint64_t largest_page; /* that its kernel may use as its base page */
	} guest;

	struct {
		const char *machine, *cpu, *append; /* the last two may be NULL */
		/* The first QEMU for any lab, one with several threads a core, or Linux guests. */
		unsigned int least_qemu, least_qemu_for_smt, least_qemu_for_linux;
		const char *smt_features; /* that the CPU then needs; may be NULL */
		/* May be NULL. More for an emulated lab's command line, measured here. */
		const char *(*clock_append)(void);
		const char *counted_append; /* the same under a counted clock; may be NULL */
		/* May be NULL, if there is one. The words on the command line for each MMU mode. */
		const char *const *mmu_modes, *const *hardware_mmu_modes;
		const char *const *mmu_names;
		const char *mmu_files;	  /* a pattern for the source of those modes */
		const struct lead *leads; /* they end with one that has no advice */
		const char *kvm_modules;
		const struct nesting *(*nesting)(void); /* may be NULL */
		/* Those of its kernel's configuration, beyond what every lab needs. */
		const char *options;
		const char *fragment; /* our file that turns them all on */
		/* Its text, on a kernel's command line, hides the instruction. */
		struct qemu_fault bad_instruction;
		/* A guest loses registers. Its text, on that guest's command line, stops it. */
		struct qemu_fault guest_registers;
		/* A CPU runs stale or half-patched code. Any text is how Linux then dies. */
		struct qemu_fault patching;
		struct qemu_fault lost_interrupts;
		/* A CPU may, rarely, use an entry of a page table that another has removed. */
		struct qemu_fault stale_entries;
		unsigned int loses_dirty_from; /* the first QEMU that can lose a page's dirty bit */
		/* The emulator's other CPUs can wreck a guest that runs on the first. */
		bool first_cpu_unsafe;
		uint64_t page_size;   /* with Debian's kernel */
		uint64_t memory_step; /* of each node */
		/* A board with its own PCI ports, on which each socket is a node. */
		bool real_board;
		const struct tree_patch *huge_pages; /* gives it those; may be NULL */
		/* If the emulator cannot count on that machine, one on which it can. */
		struct {
			const char *machine, *cpu, *options;
			unsigned int least_qemu;
		} counted;
	} lab;
};

/* It ends with NULL. */
extern const struct arch *const arches[];
/* That of the host in the published experiment. */
extern const struct arch *const published_arch;

/* NULL if there is no row for @name, which may be Debian's too. */
const struct arch *arch_find(const char *name);
/* This machine's row; NULL, with STATUS_SKIP, if there is none. */
const struct arch *host_arch(struct error *err);
/* The one that --arch names or, if @name is NULL, this machine's. */
const struct arch *arch_choose(const char *name, struct error *err);

/* For runs_on(): whether the file at @path holds @part. */
bool firmware_says(const char *path, const char *part);

/* The rest are for inspect_kernel(). Bytes past the end read as 0. */
uint64_t little_endian(const unsigned char *image, size_t size, uint64_t at, size_t count);
bool has_magic(const unsigned char *image, size_t size, size_t at, const char *magic);
void copy_release(char release[RELEASE_SIZE], const unsigned char *from, size_t most);

/* Takes the release from the "Linux version" line. */
void find_banner(const unsigned char *image, size_t size, char release[RELEASE_SIZE]);

/* Both fail with STATUS_USAGE. @kind is the file that the user should have named. */
int kernel_image_refuse(const char *arch, const char *kind, struct error *err);
int kernel_image_cut_short(struct error *err);

#endif
