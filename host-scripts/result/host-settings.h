/* SPDX-License-Identifier: MIT */
/* The settings of a result's host that change what its figures mean, in words. */
#ifndef RESULT_HOST_SETTINGS_H
#define RESULT_HOST_SETTINGS_H

#include "common/json.h"
#include "common/list.h"

#define SETTING_OFF "off"

struct host_setting {
	char *name, *value;
	bool is_detail; /* of a feature that is on, and has an entry of its own */
};

typedef LIST_OF(struct host_setting) host_setting_list;

/* Adds those that @host records. Any other is unknown, which is not the same as off. */
void host_settings_list(host_setting_list *settings, const json_t *host);
void host_settings_free(host_setting_list *settings);
#define auto_host_settings __attribute__((cleanup(host_settings_free)))

/* Those that are not off, as in "mTHP: 64K always; zswap: on". NULL if there are none. */
char *host_settings_describe(const json_t *host);

/* A file of host.set always counts, as the user has asked for it. */
static inline bool host_setting_is_on(const struct host_setting *setting)
{
	return setting && (setting->name[0] == '/' || !streq(setting->value, SETTING_OFF));
}

#endif
