"""A folder that builds as a kernel's source does, in a second. Its image is its vmlinux."""
import os

from support import run

MAKEFILE = """\
tinyconfig:
\techo CONFIG_TINY=y >$(O)/.config
olddefconfig:
\tsed -i /CONFIG_UNKNOWN/d $(O)/.config
$(O)/%.o: %.c
\t@echo "  CC      $<"; echo $< >>$(O)/compiled
\t@mkdir -p $(@D) && gcc -g -O2 -Wall -c $(CURDIR)/$< -o $@
$(O)/vmlinux: $(O)/mm/age.o $(O)/mm/evict.o
\tgcc -nostdlib -no-pie -Wl,-e,age,--defsym=_stext=age $^ -o $@
bzImage: $(O)/vmlinux
\tmkdir -p $(O)/arch/x86/boot && cp $< $(O)/arch/x86/boot/$@ && cp $(O)/compiled $(O)/System.map
"""
AGE = """\
const char *age(void)
{
\treturn "first of age";
}
"""
FILES = {"Makefile": MAKEFILE, "Kbuild": "", "Kconfig": "", ".gitignore": "*.o\n",
         "mm/age.c": AGE, "mm/evict.c": AGE.replace("age", "evict"),
         "scripts/kconfig/merge_config.sh": '#!/bin/bash\ncat "${@:5}" >>"$4"\n'}


class ToyKernel:
    def __init__(self, folder, files=FILES):
        self.folder = folder
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        (folder / "scripts/kconfig/merge_config.sh").chmod(0o755)
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "The base")

    def git(self, *args):
        return run("git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org", *args,
                   cwd=self.folder, check=True,
                   env={**os.environ, "GIT_CONFIG_GLOBAL": "/dev/null"}).stdout

    def edit(self, name, old, new, title=None):
        """With a title, the change is committed."""
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))
        if title:
            self.git("commit", "-am", title)
