"""Upload this checkout to a Hugging Face Space, creating it if need be."""

import argparse
import re
from pathlib import Path

from pipeline.errors import InputError

ROOT = Path(__file__).parents[2]
FILES = ("app.py", "README.md", "requirements.txt", "packages.txt")
FOLDERS = ("pipeline", "weights", "examples", "docs")
HARDWARE = {"cpu": "cpu-basic", "zerogpu": "zero-a10g"}
TORCH_LIMIT = "<2.12"
"""ZeroGPU runs only the releases that it knows."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="USER/NAME")
    parser.add_argument("--hardware", choices=HARDWARE, default="cpu", help="for a new Space (default: cpu)")
    parser.add_argument("--private", action="store_true", help="make a new Space visible only to you")


def run(args: argparse.Namespace) -> None:
    from huggingface_hub import get_token

    if not re.fullmatch(r"[\w.-]+/[\w.-]+", args.name, re.ASCII):
        raise InputError(f"{args.name}: that is not the name of a Space. Give it as USER/NAME.")
    contents = space_contents(ROOT)
    if get_token() is None:
        raise InputError("You are not logged in. Run `hf auth login`, or set HF_TOKEN to a write token.")
    try:
        address = _upload(args.name, contents, HARDWARE[args.hardware], args.private)
    except Exception as error:  # The Hub client's errors share no base class.
        cause = getattr(error, "server_message", None) or error
        raise InputError(
            f"{args.name}: the upload failed: {cause} Check the name, your token and your plan's hardware."
        ) from None
    print(f"Uploaded {len(contents)} files. The Space is building at {address}")


def space_contents(root: Path) -> dict[str, Path | bytes]:
    """Only what the app and its README need, so that no photo or secret left beside them is published."""
    if not all((root / name).is_file() for name in FILES):
        raise InputError("A Space is uploaded from a checkout. Clone the project, and run this there.")
    if not re.match(r"---\n(.+\n)*sdk: gradio\n", (root / "README.md").read_text("utf-8")):
        raise InputError("README.md: it has lost the front matter that sets up a Space. Restore it.")
    inside = [path for folder in FOLDERS for path in sorted((root / folder).rglob("*"))]
    paths = [*(root / name for name in FILES), *root.glob("LICEN[CS]E*"), *inside]
    contents: dict[str, Path | bytes] = {
        path.relative_to(root).as_posix(): path
        for path in paths
        if path.is_file()
        and not path.is_symlink()
        and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts)
    }
    requirements = (root / "requirements.txt").read_text("utf-8")
    contents["requirements.txt"] = re.sub(r"(?m)^torch>=.*", rf"\g<0>,{TORCH_LIMIT}", requirements).encode()
    return contents


def _upload(name: str, contents: dict[str, Path | bytes], hardware: str, private: bool) -> str:
    """In one commit. Old code goes, since it would still be run; whatever else the host has added stays."""
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, SpaceHardware

    hub = HfApi()
    settings = {"space_sdk": "gradio", "space_hardware": SpaceHardware(hardware), "private": private}
    address = hub.create_repo(name, repo_type="space", exist_ok=True, **settings)  # type: ignore[arg-type]
    present = hub.list_repo_files(name, repo_type="space")
    stale = [path for path in present if path.startswith("pipeline/") and path not in contents]
    operations: list[CommitOperationAdd | CommitOperationDelete] = list(map(CommitOperationDelete, stale))
    operations += [CommitOperationAdd(path, content) for path, content in contents.items()]
    hub.create_commit(name, operations, repo_type="space", commit_message="Upload Fitting Room")
    return str(address)
