"""Builds gompirun and the library into the wheel. It needs Go, a C compiler and the rest of the checkout.

GOMPI_WHEEL_FROM may name a folder whose bin and lib have them already, such as an unpacked release.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

CHECKOUT = Path(__file__).resolve().parent.parent


def go(*args: str, **env: str) -> None:
    program = shutil.which(os.environ.get("GO", "go"))
    if program is None or not (CHECKOUT / "go.mod").exists():
        sys.exit("building gompi needs Go on PATH, and the whole checkout; a wheel needs neither")
    subprocess.run([program, *args], cwd=CHECKOUT, env=os.environ | env, check=True)


def build_into(prefix: str) -> str:
    go("build", "-ldflags=-s -w", "-o", f"{prefix}/bin/", "./cmd/gompirun", CGO_ENABLED="0")
    if sys.platform == "linux":
        go("run", "./libmpi/install", "-strip", f"{prefix}/lib")
    return prefix


class BuildWithGo(build_py):
    def run(self) -> None:
        package = Path(__file__).parent.resolve() / "gompi" if self.editable_mode else Path(self.build_lib) / "gompi"
        if not self.editable_mode:
            shutil.rmtree(package, ignore_errors=True)  # an earlier build may have files that are gone now
        super().run()
        with tempfile.TemporaryDirectory() as scratch:
            prefix = Path(os.environ.get("GOMPI_WHEEL_FROM") or build_into(scratch))
            library = prefix / "lib/gompi" if (prefix / "lib/gompi").is_dir() else prefix / "lib"
            for folder, files in {"bin": [prefix / "bin/gompirun"], "lib": list(library.glob("lib*.so*"))}.items():
                (package / folder).mkdir(exist_ok=True)
                for file in files:
                    if not file.is_symlink():
                        shutil.copy(file, package / folder)


class ForOnePlatform(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class ForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(distclass=ForOnePlatform, cmdclass={"build_py": BuildWithGo, "bdist_wheel": ForAnyPython})
