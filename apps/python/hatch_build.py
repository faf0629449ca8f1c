"""Builds the Node side, and puts it into the wheel with all that it needs at run time."""

import json
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Type declarations and source maps, which are most of rxjs.
UNUSED_ENDINGS = (".ts", ".mts", ".cts", ".map")


class BundleNode(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).resolve().parent.parent
        if not (checkout / "apps/cli/package.json").is_file():
            raise RuntimeError("maskline builds only inside its repository: run `pip wheel ./apps/python` there")
        run(checkout, "node", "scripts/prepare-checkout.js")
        # An editable install runs the checkout's own build.
        if version == "editable":
            return
        for folder in runtime_packages(checkout):
            for file in package_files(folder):
                target = installed_at(folder, checkout) / file.relative_to(folder)
                build_data["force_include"][str(file)] = f"maskline/node/{target.as_posix()}"
        build_data["force_include"][str(checkout / "LICENSE")] = "maskline/LICENSE"
        # sharp and koffi are native code, but for Node: any Python 3 will do.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False


def run(folder: Path, program: str, *arguments: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise RuntimeError(f"building maskline needs {program}: install Node.js 20.9 or later, from https://nodejs.org")
    return subprocess.run([found, *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def runtime_packages(checkout: Path) -> list[Path]:
    listed = run(checkout, "npm", "ls", "--omit=dev", "--all", "--parseable", "--workspace", "apps/cli")
    return [folder for folder in map(Path, listed.splitlines()) if folder != checkout]


def installed_at(folder: Path, checkout: Path) -> Path:
    """Workspaces become ordinary packages, so a dependency that is nested in one moves with it."""
    parts = folder.relative_to(checkout).parts
    if parts[0] == "node_modules":
        return Path(*parts)
    return Path("node_modules", manifest(checkout.joinpath(*parts[:2]))["name"], *parts[2:])


def package_files(folder: Path) -> Iterator[Path]:
    is_workspace = "node_modules" not in folder.resolve().parts[-3:]
    roots = (
        [folder / name for name in ["package.json", *manifest(folder)["files"]]] if is_workspace else folder.iterdir()
    )
    for root in roots:
        # npm lists nested packages by themselves.
        if root.name != "node_modules":
            files = root.rglob("*") if root.is_dir() else [root]
            yield from (file for file in files if file.is_file() and not file.name.endswith(UNUSED_ENDINGS))


def manifest(folder: Path) -> Any:
    return json.loads((folder / "package.json").read_text(encoding="utf-8"))
