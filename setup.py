"""Compiles the busiest modules with mypyc. Where that cannot be done, the same source is installed as it is."""

import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from sysconfig import get_config_var
from tempfile import TemporaryDirectory

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

# docs/architecture.md says what these must do without.
COMPILED = """
    catalog/catalog catalog/clusters catalog/identity catalog/judge catalog/keys catalog/merge catalog/review
    catalog/settle catalog/statements catalog/store codecs/choices codecs/codec codecs/dates codecs/text codecs/urls
    commands/cataloging commands/convert/render commands/diff/view engine/reading engine/stages
    findings/notes findings/recurring findings/tally formats/mrss/assemble formats/mrss/extensions
    formats/mrss/grouping formats/mrss/guids formats/mrss/hooks formats/mrss/labels formats/mrss/reader
    formats/mrss/writer formats/schemaorg/graph formats/schemaorg/hooks formats/schemaorg/walk
    formats/schemaorg/writer formats/sitemap/hooks formats/sitemap/reader formats/sitemap/writer
    formats/spreadsheet/cells formats/spreadsheet/writer formats/writer formats/xml/names formats/xml/restriction
    formats/xml/syntax formats/xml/walk model/restrictions model/shape normalize/clean normalize/file_types
    normalize/locations normalize/mistakes normalize/platforms normalize/thumbnails normalize/url_kinds
    normalize/video tables/draft tables/emit tables/thumbnails tables/tree
""".split()
# "no" skips the compiler, and "yes" makes its failure that of the installation.
WANTED = os.environ.get("VIDCROSS_COMPILE", "auto")


class CompileWithMypyc(build_ext):
    def run(self) -> None:
        # In an editable installation, a compiled module would hide each change to its source.
        if self.editable_mode or self.inplace:
            return
        built = Path(self.build_lib)
        binaries = "*" + get_config_var("EXT_SUFFIX")
        for outdated in list(built.rglob(binaries)):
            outdated.unlink()
        if WANTED == "no":
            return
        # The modules share one library, so they are taken all together or not at all.
        with TemporaryDirectory() as folder:
            shutil.copytree(built / "vidcross", Path(folder, "vidcross"))
            options = ["--ignore-missing-imports", "--follow-imports=silent"]
            paths = [f"vidcross/{name}.py" for name in COMPILED]
            # Higher levels take longer to build, and made no difference that could be measured.
            environment = {"MYPYC_OPT_LEVEL": "1", "MYPYC_DEBUG_LEVEL": "0", **os.environ}
            command = [sys.executable, "-m", "mypyc", *options, *paths]
            if subprocess.run(command, cwd=folder, env=environment, check=WANTED == "yes").returncode:
                self.announce("vidcross could not be compiled, so it runs as plain Python", logging.WARNING)
                return
            shutil.rmtree(Path(folder, "build"))
            for binary in Path(folder).rglob(binaries):
                shutil.copy(binary, built / binary.relative_to(folder))


class MayBeCompiled(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(distclass=MayBeCompiled, cmdclass={"build_ext": CompileWithMypyc})
