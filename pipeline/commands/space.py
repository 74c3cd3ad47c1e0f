"""Upload this checkout to a Hugging Face Space, creating it if need be."""

import argparse
import os
import re
import subprocess
from pathlib import Path

from pipeline.errors import InputError

ROOT = Path(__file__).parents[2]
FILES = ("app.py", "README.md", "requirements.txt", "packages.txt")
FOLDERS = ("pipeline", "weights", "examples", "docs")
HARDWARE = {"cpu": "cpu-basic", "zerogpu": "zero-a10g"}
NOT_ON_THIS_PLAN = (402, 403)
TORCH_LIMIT = "<2.12"
"""ZeroGPU runs only the releases that it knows."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="USER/NAME")
    parser.add_argument("--hardware", choices=HARDWARE, default="cpu", help="for a new Space (default: cpu)")
    parser.add_argument("--private", action="store_true", help="visible only to you; a public one is refused")


def run(args: argparse.Namespace) -> None:
    from huggingface_hub import get_token

    if not re.fullmatch(r"[\w.-]+/[\w.-]+", args.name, re.ASCII):
        raise InputError(f"{args.name}: that is not the name of a Space. Give it as USER/NAME.")
    contents = space_contents(ROOT)
    if get_token() is None:
        raise InputError("You are not logged in. Run `hf auth login`, or set HF_TOKEN to a write token.")
    try:
        address = _upload(args.name, contents, HARDWARE[args.hardware], args.private)
    except InputError:
        raise
    except Exception as error:  # The Hub client's errors share no base class.
        cause = getattr(error, "server_message", None) or error
        raise InputError(f"{args.name}: the upload failed: {cause} {_fix(error, args.hardware)}") from None
    print(f"Uploaded {len(contents)} files that git tracks. The Space is building at {address}")


def space_contents(root: Path) -> dict[str, Path | bytes]:
    """Only what the app and its README need, so that no photo or secret left beside them is published."""
    contents: dict[str, Path | bytes] = {
        name: root / name
        for name in _tracked(root)
        if (root / name).is_file()
        and not (root / name).is_symlink()
        and not any(part.startswith(".") for part in name.split("/"))
    }
    if not contents.keys() >= set(FILES):
        raise InputError(
            "A Space is uploaded from a checkout, and gets only the files that git tracks. "
            "Clone the project with git, and run this there."
        )
    texts = {name: (root / name).read_text("utf-8-sig") for name in FILES}  # This turns CRLF into LF.
    if not re.match(r"---\n(.+\n)*sdk: gradio\n", texts["README.md"]):
        raise InputError("README.md: it has lost the front matter that sets up a Space. Restore it.")
    texts["requirements.txt"] = re.sub(r"(?m)^torch>=.*", rf"\g<0>,{TORCH_LIMIT}", texts["requirements.txt"])
    return contents | {name: text.encode() for name, text in texts.items()}


def _tracked(root: Path) -> list[str]:
    """Nothing, without git or outside a repository."""
    command = ["git", "ls-files", "-z", "--", *FILES, "LICEN[CS]E*", *FOLDERS]
    try:
        listing = subprocess.run(command, cwd=root, capture_output=True).stdout
    except FileNotFoundError:
        return []
    return os.fsdecode(listing).split("\0")[:-1]


def _fix(error: Exception, hardware: str) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in NOT_ON_THIS_PLAN and hardware != "zerogpu":
        return "On a free account, add --hardware zerogpu. Otherwise check the name and your token."
    return "Check the name, your token and your plan's hardware."


def _upload(name: str, contents: dict[str, Path | bytes], hardware: str, private: bool) -> str:
    """In one commit. Old code goes, since it would still be run; whatever else the host has added stays."""
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, SpaceHardware

    hub = HfApi()
    settings = {"space_sdk": "gradio", "space_hardware": SpaceHardware(hardware), "private": private}
    address = hub.create_repo(name, repo_type="space", exist_ok=True, **settings)  # type: ignore[arg-type]
    if private and not hub.space_info(name).private:
        raise InputError(
            f"{name}: that Space exists and is public, so nothing was uploaded. "
            "Make it private in its settings, or leave out --private."
        )
    present = hub.list_repo_files(name, repo_type="space")
    stale = [path for path in present if path.startswith("pipeline/") and path not in contents]
    operations: list[CommitOperationAdd | CommitOperationDelete] = list(map(CommitOperationDelete, stale))
    operations += [CommitOperationAdd(path, content) for path, content in contents.items()]
    hub.create_commit(name, operations, repo_type="space", commit_message="Upload Fitting Room")
    return str(address)
