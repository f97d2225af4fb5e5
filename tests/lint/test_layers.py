"""The shape of the source: which file may include which, and how files open and are named."""
import graphlib
import re
from collections import defaultdict
from pathlib import Path

from support import ROOT, Case, source_files

LAUNCHER = "host-scripts"
PRODUCT = ["common", "loadgen", "guest-image", LAUNCHER]
# From the top. A file may include those of its own layer and of the layers after it.
LAYERS = [f"{LAUNCHER}/{name}" for name in (
    "cli report analysis campaign check launch run machine bare image plan probe driver workload"
    " coverage kernel host kernelfs result scenario arch support libexec"
).split()] + ["loadgen", "common"]
ARCH_WORDS = r"ppc64le|aarch64|x86_64|__powerpc(64)?__"
COMMENT_OR_LITERAL = r"""(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""


def sources(*folders):
    return [path for path in source_files()
            if path.suffix in (".c", ".h") and path.parts[0] in folders]


def code(path):
    """The file less its comments. Each line keeps its number."""
    return re.sub(COMMENT_OR_LITERAL, lambda m: "\n" * m[0].count("\n") if m[0][0] == "/" else m[0],
                  (ROOT / path).read_text())


def includes(path):
    """The project's files that it includes, found as the compiler would."""
    for name in re.findall(r'(?m)^\s*#\s*include\s+"(.+?)"', code(path)):
        for folder in (path.parent, LAUNCHER, "."):
            if (found := ROOT / folder / name).is_file():
                yield found.resolve().relative_to(ROOT)
                break


def module(path):
    """X.c belongs with X.h. So does PREFIX-X.c, if it has no header of its own."""
    for stem in (path.stem, path.stem.partition("-")[2]):
        if (ROOT / path.parent / f"{stem}.h").exists():
            return str(path.parent / stem)
    return str(path.with_suffix(""))


def layer(path):
    return str(Path(*path.parts[:2])) if path.parts[0] == LAUNCHER else path.parts[0]


def may_include(upper, lower):
    if upper == "guest-image":
        return lower in (upper, "common")
    return lower in LAYERS[LAYERS.index(upper):]


def circles(graph):
    """Takes an arrow out of each circle that it finds, until there is none."""
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            graph[circle[0]].remove(circle[1])
            yield " -> ".join(circle)


class Layers(Case):
    def assertNone(self, findings):
        if findings := list(findings):
            self.fail("\n" + "\n".join(findings))

    def test_no_modules_include_each_other_in_a_circle(self):
        graph = defaultdict(set)
        for path in sources(*PRODUCT):
            graph[module(path)] |= set(map(module, includes(path))) - {module(path)}
        self.assertTrue(graph["common/json"])
        self.assertNone(circles({name: sorted(others) for name, others in graph.items()}))

    def test_every_folder_of_the_launcher_is_a_layer(self):
        self.assertNone(f"{name} is not in LAYERS" for name in
                        sorted(set(map(layer, sources(LAUNCHER))) - set(LAYERS)))

    def test_no_include_points_upwards(self):
        self.assertNone(f"{path} includes {other}" for path in sources(*PRODUCT)
                        if layer(path) in LAYERS + ["guest-image"] for other in includes(path)
                        if not may_include(layer(path), layer(other)))

    def test_every_file_opens_with_a_comment(self):
        self.assertNone(f"{path} needs a comment on its purpose right after its SPDX line"
                        for path in sources(*PRODUCT, "tests")
                        if not re.match(r".*SPDX-License.*\n/\*", (ROOT / path).read_text()))

    def test_no_comment_of_one_line_ends_on_the_next(self):
        """clang-format does this to a comment that is too long by no more than its end."""
        self.assertNone(f"{path}: shorten {comment}"
                        for path in sources(*PRODUCT, "tests")
                        for comment in re.findall(r"(?m)^\s*(/\* .*)\n\s*\*/$",
                                                  (ROOT / path).read_text()))

    def test_no_two_c_files_have_one_name(self):
        paths = defaultdict(list)
        for path in sources(*PRODUCT):
            if path.suffix == ".c" and path.name != "main.c":
                paths[path.name].append(str(path))
        self.assertNone(" and ".join(same) for same in paths.values() if len(same) > 1)

    def test_the_launcher_names_architectures_only_in_arch(self):
        def checked(path):
            text = code(path)
            if layer(path) != f"{LAUNCHER}/cli":
                return text
            # The examples in --help may name one.
            return re.sub(r'\.example\s*=(\s*"(\\.|[^"\\])*")+|"(sudo )?kvmpress (\\.|[^"\\])*"',
                          lambda m: "\n" * m[0].count("\n"), text)

        self.assertNone(f"{path}:{number}: {line.strip()}" for path in sources(LAUNCHER)
                        if layer(path) != f"{LAUNCHER}/arch"
                        for number, line in enumerate(checked(path).split("\n"), 1)
                        if re.search(ARCH_WORDS, line))
