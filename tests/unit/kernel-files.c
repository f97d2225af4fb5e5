// SPDX-License-Identifier: MIT
/* Tests the parsers of what kernels print. */
#include "kernelfs/facts.h"
#include "kernelfs/generations.h"
#include "kernelfs/host-description.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/kmsg.h"
#include "kernelfs/taint.h"
#include "machine/console.h"
#include "machine/placement.h"
#include "tests/unit/unit.h"

static struct error err;

static void swaps_are_read_with_odd_names(void **state)
{
	static struct facts facts;

	facts_parse_swaps(&facts,
			  "Filename\t\t\t\tType\t\tSize\t\tUsed\t\tPriority\n"
			  "/dev/nvme0n1p3                          partition\t466838272\t0\t\t-2\n"
			  "/my\\040swap                             file\t\t1024\t\t24\t\t100");
	assert_int_equal(facts.swap_count, 2);
	assert_true(facts.swaps[0].partition);
	assert_int_equal(facts.swaps[0].size, UINT64_C(466838272) * 1024);
	assert_int_equal(facts.swaps[0].priority, -2);
	assert_string_equal(facts.swaps[1].path, "/my swap");
	assert_int_equal(facts.swaps[1].used, 24 * 1024);
	facts_parse_swaps(&facts, "Filename\tType\tSize\tUsed\tPriority");
	assert_int_equal(facts.swap_count, 0);
}

static void a_mount_is_found_by_its_type(void **state)
{
	const char *mounts =
		"cgroup2 /a tmpfs rw 0 0\ncgroup /b cgroup rw 0 0\nnone /c\\040d cgroup2 rw 0 0\nodd";
	auto_free char *path = mounts_find(mounts, "cgroup2");

	assert_string_equal(path, "/c d");
	assert_null(mounts_find(mounts, "tracefs"));
}

static enum kmsg_event classify(const char *prefix, const char *text)
{
	auto_free char *record = xasprintf("%s,77,12000345,-;%s\n SUBSYSTEM=x\n", prefix, text);
	auto_free char *wanted = xasprintf("[   12.000345] %s", text), *line = NULL;
	enum kmsg_event event = kmsg_parse(record, &line);

	assert_string_equal(line, wanted);
	return event;
}

static void splats_are_told_from_harmless_lines(void **state)
{
	static const char *const splats[] = {
		"WARNING: CPU: 0 PID: 9 at arch/x86/kvm/mmu/mmu.c:1 f+0x1/0x2",
		"WARNING: possible circular locking dependency detected",
		"BUG: KASAN: slab-use-after-free in f+0x1/0x2",
		"watchdog: BUG: soft lockup - CPU#0 stuck for 26s!",
		"kernel BUG at mm/vmscan.c:1!",
		"Oops: general protection fault, probably for non-canonical address",
		"rcu: INFO: rcu_preempt detected stalls on CPUs/tasks:",
		"rcu: INFO: rcu_sched self-detected stall on CPU",
		"INFO: task qemu:12 blocked for more than 120 seconds.",
		"INFO: task qemu:12 blocked in I/O wait for more than 120 seconds.",
		"WARNING: mm/vmscan.c:12 at evict_folios+0x1/0x20, CPU#0: qemu/12",
		"CPU1: Watchdog detected hard LOCKUP on cpu 1",
		"list_add double add: new=1, prev=1, next=2.",
		"Bad swap file entry 00000001",
		"unrecognized swap entry 0x1",
		"mm/pgtable-generic.c:54: bad pmd 00000001(0000000000000001)",
		"qemu: Corrupted page table at address 7f00",
		"_swap_info_get: Unused swap offset entry 00000200",
		"_swap_info_get: Unused swap file entry 400000000000001",
		"get_swap_device: Bad swap offset entry 00000200",
		"WARNING: at evict_folios+0x1/0x20, CPU#0: qemu/12",
		"WARNING: HARDIRQ-safe -> HARDIRQ-unsafe lock order detected",
		"WARNING: bad unlock balance detected!",
		"WARNING: qemu/12 still has locks held!",
		"WARNING: suspicious RCU usage",
		"[ BUG: Invalid wait context ]",
		"BUG kmalloc-64 (Not tainted): Object already free",
		"[Right Redzone overwritten] 0x1-0x2 @offset=64. First byte 0x0 instead of 0xcc",
		"BUG at mas_validate_limits:7529 (1)",
		"pagealloc: memory corruption",
		"page dumped because: VM_WARN_ON_FOLIO(!folio_test_locked(folio))",
		"kmemleak: 2 new suspected memory leaks (see /sys/kernel/debug/kmemleak)",
		"zswap: Decompression error from zswap (0:12 lzo 900->0)",
		"watchdog: CPU 1 Hard LOCKUP",
		"smp: csd: Detected non-responsive CSD lock (#1) on CPU#0, waiting 5 ns for CPU#01",
		"kvm: Unexpected SPTE change! Nonpresent SPTEs\\x0ashould not be replaced",
		"kvm: SPTE 6000001 (@ 00ff) for gfn 12 shadow-present at free",
		"kvm: get_mmio_spte: reserved bits set on MMU-present spte, addr 0x1, hierarchy:",
		"kvm [12]: nVHE hyp BUG at: arch/arm64/kvm/hyp/pgtable.c:1!",
		"KVM: Got radix HV page fault with DSISR=1",
	};
	static const char *const harmless[] = {
		"kvm: kvm [130]: vcpu0, guest rIP: 0x1 Unhandled WRMSR(0xc0010007) = 0xffff",
		"WARNING: nvram corruption detected: 0-length partition",
		"Adding 1048572k swap on /dev/vda.  Priority:-2",
		"DEBUG: nothing",
		"WARNING: 'bootconfig' found on the kernel command line but CONFIG_BOOT_CONFIG is not set.",
		"WARNING: polling idle and HT enabled, performance may degrade",
		"WARNING: kernel not compiled with MITIGATION_SRSO.",
		"WARNING: Ignoring cmdline option disable_radix",
		"WARNING: Flushing system-wide workqueues will be prohibited in near future.",
		"page dumped because: migration failure",
		"Kernel command line: console=ttyS0 quiet oops=panic",
	};

	for (size_t i = 0; i < ARRAY_SIZE(splats); i++)
		assert_int_equal(classify("4", splats[i]), KMSG_SPLAT);
	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		assert_int_equal(classify("4", harmless[i]), KMSG_LINE);
	assert_int_equal(classify("12", "WARNING: written by a program"), KMSG_LINE);
}

static void the_build_id_is_found_among_other_notes(void **state)
{
	const struct {
		uint32_t head[3];
		char name[4];
		unsigned char content[4];
	} notes[] = { { { 4, 4, 3 }, "Xen", { 1 } }, { { 4, 3, 3 }, "GNU", { 0xab, 0x00, 0x0c } } };
	auto_free char *id = notes_build_id((const char *)notes, sizeof(notes));

	assert_string_equal(id, "ab000c");
	assert_null(notes_build_id((const char *)notes, sizeof(notes) - 1));
}

static void misplaced_memory_is_an_error(void **state)
{
	const char *maps =
		"7f00 default anon=1 N0=1\n7f000 bind:8 anon=9 N8=9 kernelpagesize_kB=4\n"
		"8f000 bind:8 anon=9 N0=1 N8=8\n";
	auto_json json_t *placement = json_object();

	assert_int_equal(numa_maps_check(maps, 0x7f000, 8, placement, &err), 0);
	assert_int_equal(json_integer_value(json_at(placement, "pages_by_node/8")), 9);
	assert_int_equal(numa_maps_check(maps, 0x7f00, 0, placement, &err), -1);
	assert_contains(err.text, "policy default");
	assert_int_equal(numa_maps_check(maps, 0x8f000, 8, placement, &err), -1);
	assert_contains(err.text, "outside node 8");
	assert_int_equal(numa_maps_check(maps, 0x1000, 8, placement, &err), -1);
}

static void cpu_lists_are_written_as_the_kernel_does(void **state)
{
	struct idset set;
	auto_free char *list =
		idset_parse(&set, "8191, 63 0-3,8,64", &err) ? NULL : idset_format(&set);

	assert_string_equal(list, "0-3,8,63-64,8191");
	assert_int_equal(idset_parse(&set, "3-1", &err), -1);
	assert_int_equal(idset_parse(&set, "8192", &err), -1);
	assert_int_equal(idset_parse(&set, "-1", &err), -1);
}

/* The lines that a result keeps of @console. They last until the next call. */
static const struct strv *kept_lines(const struct console *console)
{
	static struct result result;

	result_free(&result);
	result_init(&result);
	console_keep(console, &result, "guest 0");
	return &list_get(&result.console, "guest 0")->lines;
}

static void the_console_keeps_its_last_lines_and_the_panic(void **state)
{
	const char *panic = "[ 1.0] Kernel panic - not syncing: \033[2Jboom\r\n";
	struct console console = {};
	const struct strv *tail;

	for (const char *at = panic; *at; at++)
		console_add(&console, FROM_CONSOLE, at, 1);
	for (int i = 0; i < 100; i++)
		console_add(&console, FROM_CONSOLE, "trace\n", 6);
	console_add(&console, FROM_QEMU, "unfinished", 10);
	console_flush(&console);
	tail = kept_lines(&console);
	assert_string_equal(console.fatal, "Kernel panic - not syncing: ?[2Jboom");
	assert_contains(tail->items[0], "boom");
	assert_int_equal(tail->count, 102);
	assert_string_equal(tail->items[101], "unfinished");
	console_free(&console);
}

static void a_nodes_room_is_what_is_free_or_evictable_above_the_watermark(void **state)
{
	const char *text =
		"Node 1, zone      DMA\n  per-node stats\n      nr_inactive_anon 999\n"
		"      nr_slab_reclaimable 55\n      nr_slab_unreclaimable 66\n"
		"  pages free     300\n        high     20\n        protection: (0, 90, 500)\n"
		"Node 1, zone   Normal\n  pages free     1000\n        boost    7\n"
		"        high     107\n        protection: (0, 0, 0)\n"
		"      nr_zone_inactive_anon 10\n      nr_zone_active_file 20\n"
		"      nr_zone_unevictable 5000\n    cpu: 0\n              count: 3\n"
		"              high:  400\n"
		"Node 10, zone   Normal\n  pages free     77";

	assert_int_equal(zoneinfo_available(text, 1), 933);
	assert_int_equal(zoneinfo_available(text, 10), 77);
	assert_int_equal(zoneinfo_available(text, 0), 0);
	assert_int_equal(zoneinfo_slab(text, 1), 55);
	assert_int_equal(zoneinfo_slab(text, 10), 0);
}

static void only_faults_count_as_taints(void **state)
{
	/* An unsigned module from outside the tree. */
	assert_int_equal(taint_parse("12288", " debug_locks:       1"), 0);
	assert_int_equal(taint_parse("12800", ""), TAINT_WARN);
	assert_int_equal(taint_parse("0", " lock-classes: 9\n debug_locks:       0\n"),
			 TAINT_LOCKDEP_OFF);
	assert_contains(taint_describe(TAINT_WARN | TAINT_OOPS), "oops");
	assert_null(taint_describe(0));
}

static void qemus_complaint_keeps_its_cause_and_its_hint(void **state)
{
	const char *said =
		"qemu-system-ppc64: warning: old\n"
		"qemu-system-ppc64: Requested safe cache capability level not supported\n"
		"Try appending -machine cap-cfpc=broken\n";
	struct console console = {};

	console_add(&console, FROM_QEMU, said, strlen(said));
	assert_null(strstr(console.complaint.data, "old"));
	assert_contains(console.complaint.data, "not supported; Try appending");
	assert_contains(console.complaint.data, arch_find("ppc64le")->guest.refusal.sign);
	console_free(&console);
}

static void each_architecture_names_its_cpu(void **state)
{
	static const char *const cases[][3] = {
		{ "x86_64", "cpu family\t: 25\nmodel name\t: AMD EPYC\n", "AMD EPYC" },
		{ "ppc64le", "processor\t: 0\ncpu\t\t: POWER9, altivec supported\n",
		  "POWER9, altivec supported" },
		{ "aarch64", "CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n",
		  "implementer 0x41, part 0xd0c" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_free char *model = arch_find(cases[i][0])->cpu_model(cases[i][1]);

		assert_string_equal(model, cases[i][2]);
	}
}

static void generations_are_found_by_cgroup_and_node(void **state)
{
	static const char text[] = "memcg     2 /outer/kvmpress-1-10\n"
				   " node     0\n"
				   "          9         10        900           0 \n"
				   "memcg 4294967298 /outer/kvmpress-1-1\n"
				   " node     0\n"
				   "          0       5000          1           0 \n"
				   " node     8\n"
				   "          4      11276      38121           5 \n"
				   "          5       2001        310           7 \n"
				   "          6          1          2           0 \n"
				   "memcg     3 /x-kvmpress-1-1\n"
				   " node     8\n"
				   "          7         10        900           0";
	struct generations found;

	assert_true(generations_parse(text, "/sys/fs/cgroup/kvmpress-1-1", 8, &found));
	assert_int_equal(found.memcg, UINT64_C(4294967298));
	assert_int_equal(found.max_seq, 6);
	assert_memory_equal(found.anon_pages, ((uint64_t[]){ 2, 310, 38121, 0 }),
			    sizeof(found.anon_pages));
	assert_false(generations_parse(text, "/sys/fs/cgroup/kvmpress-1-1", 1, &found));
}

static void the_first_splat_outlasts_the_consoles_tail(void **state)
{
	static const char start[] = "hello\n[    9.100000] BUG: KASAN: use-after-free\n";
	struct console console = {};
	const struct strv *lines;

	console_add(&console, FROM_CONSOLE, start, strlen(start));
	for (int i = 0; i < 500; i++)
		console_add(&console, FROM_CONSOLE, "more\n", strlen("more\n"));
	lines = kept_lines(&console);
	assert_int_equal(lines->count, CONSOLE_TRACE + 1 + CONSOLE_TAIL);
	assert_contains(lines->items[0], "KASAN");
	console_free(&console);
}

RUN_TESTS(T(generations_are_found_by_cgroup_and_node),
	  T(the_first_splat_outlasts_the_consoles_tail),
	  T(a_nodes_room_is_what_is_free_or_evictable_above_the_watermark),
	  T(only_faults_count_as_taints), T(qemus_complaint_keeps_its_cause_and_its_hint),
	  T(each_architecture_names_its_cpu), T(swaps_are_read_with_odd_names),
	  T(a_mount_is_found_by_its_type), T(splats_are_told_from_harmless_lines),
	  T(the_build_id_is_found_among_other_notes), T(misplaced_memory_is_an_error),
	  T(cpu_lists_are_written_as_the_kernel_does),
	  T(the_console_keeps_its_last_lines_and_the_panic))
