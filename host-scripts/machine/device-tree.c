// SPDX-License-Identifier: MIT
/* Takes the device tree from a QEMU that never runs, and has fdtput add a property to it. */
#include "machine/device-tree.h"

#include "machine/qmp.h"
#include "support/tool.h"

#define PACKAGE "device-tree-compiler"
/* The tools get the tree as their input, and open it again by this name. */
#define TREE "/proc/self/fd/0"
#define DEATH_SECONDS 2

int device_tree_check_tools(struct error *err)
{
	auto_free char *get = tool_require("fdtget", PACKAGE, err);
	auto_free char *put = get ? tool_require("fdtput", PACKAGE, err) : NULL;

	return put ? 0 : -1;
}

/* No kernel has run, so none is to blame. If QEMU has refused its arguments, it says why. */
static int explain_silence(struct agent *qemu, struct error *err)
{
	auto_event struct event event = {};
	uint64_t begun = clock_ns();

	while (seconds_since(begun) < DEATH_SECONDS && !agent_receive(qemu, &event, err))
		;
	if (err->status == STATUS_FAIL)
		err->status = STATUS_ERROR;
	return -1;
}

/* -M dumpdtb cannot write to a descriptor, so it would need a file with a name. */
static int save_tree(const struct machine *lab, struct launch how, const struct tree_patch *patch,
		     struct error *err)
{
	auto_free char *path = qemu_tree_path(lab->plan);
	auto_strv struct strv argv = {};
	struct agent qemu = lab->agent;
	int result;

	qemu_stopped_lab_command(&argv, lab->plan, image_files(&lab->images->lab));
	how.argv = &argv;
	result = agent_start(&qemu, &how, err) ?:
			 qmp_save_memory(&qemu, patch->qemus_at, patch->max_size, path, err);
	if (result && err->status == STATUS_FAIL)
		explain_silence(&qemu, err);
	if (agent_stop(&qemu, err))
		result = -1;
	agent_free(&qemu);
	return result;
}

static int list_children(int tree, const char *parent, struct strv *names, struct error *err)
{
	auto_strv struct strv argv = {};
	auto_free char *lines = NULL;

	strv_add_all(&argv, "fdtget", "--list", TREE, parent);
	lines = tool_feed(&argv, tree, NULL, err);
	if (!lines)
		return -1;
	for_each_line(line, lines)
		strv_addf(names, "%s/%.*s", parent, (int)strcspn(line, "\n"), line);
	return names->count ? 0 : error_set(err, STATUS_ERROR, "%s is empty", parent);
}

static int add_property(int tree, const char *node, const struct tree_patch *patch,
			struct error *err)
{
	auto_strv struct strv argv = {};
	auto_free char *output = NULL;

	strv_add_all(&argv, "fdtput", "--type", "x", TREE, node, patch->property);
	strv_extend(&argv, patch->cells);
	output = tool_feed(&argv, tree, NULL, err);
	return output ? 0 : -1;
}

static int patch_tree(int tree, const struct tree_patch *patch, struct error *err)
{
	auto_strv struct strv nodes = {};

	if (list_children(tree, patch->parent, &nodes, err))
		return -1;
	strv_for_each(node, &nodes)
		if (add_property(tree, node, patch, err))
			return -1;
	return 0;
}

int device_tree_make(const struct machine *lab, struct launch how, const struct tree_patch *patch,
		     struct error *err)
{
	if (save_tree(lab, how, patch, err))
		return -1;
	if (patch_tree(how.disks[how.disk_count - 1], patch, err))
		return error_wrap(err, "cannot add huge pages to QEMU's device tree");
	return 0;
}
