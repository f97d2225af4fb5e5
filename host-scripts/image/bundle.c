// SPDX-License-Identifier: MIT
/* Opens a bundle of ready-made images, and writes a new one. */
#include "image/bundle.h"

#include "common/message.h"
#include "support/paths.h"
#include "support/tool.h"

#define MAKE_ONE "make one with kvmpress image --export FILE"

static char *find_folder(const char *path, struct error *err)
{
	struct progress quiet;
	struct stat status;

	if (stat(path, &status) || access(path, R_OK)) {
		error_sys_as(err, STATUS_USAGE, "cannot read it");
		return NULL;
	}
	/* Anything else is no bundle either, and reading it might never end. */
	if (!S_ISREG(status.st_mode))
		return xstrdup(path);
	progress_init(&quiet);
	return tool_fill_cache("unpack-bundle", "bundles", STRINGS(path), &quiet, err);
}

int bundle_open(struct bundle *bundle, const char *path, struct error *err)
{
	auto_free char *manifest = NULL;

	*bundle = (struct bundle){ .folder = find_folder(path, err) };
	if (!bundle->folder)
		return -1;
	manifest = xasprintf("%s/" BUNDLE_MANIFEST, bundle->folder);
	bundle->manifest = json_load_file(manifest, 0, NULL);
	bundle->arch = arch_find(json_get_text(bundle->manifest, "arch"));
	if (!bundle->arch) {
		error_usage(err, "it is no bundle");
		return error_fix(err, MAKE_ONE);
	}
	if (json_number_at(bundle->manifest, "messages").value == MESSAGE_VERSION)
		return 0;
	error_usage(err, "it is from another kvmpress, whose programs this one cannot talk to");
	return error_fix(err, "run the kvmpress that is in it, or " MAKE_ONE);
}

int bundle_take_image(const struct bundle *bundle, const char *whose, struct image *image,
		      struct error *err)
{
	image->kernel = xasprintf("%s/%s-kernel", bundle->folder, whose);
	image->initrd = xasprintf("%s/%s-image", bundle->folder, whose);
	image->about = json_deep_copy(json_object_get(bundle->manifest, whose));
	if (image->about && !access(image->kernel, R_OK) && !access(image->initrd, R_OK))
		return 0;
	error_usage(err, "--image: it holds no image for the %s", whose);
	return error_fix(err, "export it again; one made with --native serves only --native");
}

void bundle_free(struct bundle *bundle)
{
	free(bundle->folder);
	json_decref(bundle->manifest);
	*bundle = (struct bundle){};
}

char *bundle_manifest(const struct arch *arch, const struct image *guest, const struct image *lab)
{
	auto_json json_t *manifest = json_pack(
		"{s:s, s:i, s:s, s:O*, s:O*}", "kvmpress", KVMPRESS_VERSION, "messages",
		MESSAGE_VERSION, "arch", arch->name, "guest", guest->about, "lab", lab->about);

	return json_dumps(manifest, JSON_INDENT(2));
}

int bundle_export(const char *path, const struct programs *programs, const struct image *guest,
		  const struct image *lab, struct progress *progress, struct error *err)
{
	auto_free char *script = path_of_own("pack-bundle", err);
	auto_free char *scenarios = script ? path_of_own("scenarios", err) : NULL;
	auto_free char *launcher =
		scenarios ? programs_find(programs, "kvmpress", NULL, err) : NULL;
	auto_free char *init =
		launcher ? programs_find(programs, "kvmpress-init", NULL, err) : NULL;
	auto_free char *micro = init ? programs_find(programs, "kvmpress-micro", NULL, err) : NULL;
	auto_free char *manifest = bundle_manifest(programs->arch, guest, lab), *output = NULL;
	auto_strv struct strv argv = {};

	if (!micro)
		return -1;
	progress_step(progress, "packing %s", path);
	strv_add_all(&argv, script, path, programs->sysroot, launcher, init, micro, scenarios,
		     manifest, guest->kernel, "guest-kernel", guest->initrd, "guest-image");
	if (lab->about)
		strv_add_all(&argv, lab->kernel, "lab-kernel", lab->initrd, "lab-image");
	output = tool_run(&argv, progress, err);
	return output ? 0 : -1;
}

int bundle_refuse(const char *what, struct error *err)
{
	error_usage(err, "the images of --image are ready-made, so %s cannot change them", what);
	return error_fix(err, "give it to kvmpress image --export instead");
}
