"""Publish the weights and their card to a Hub repository, in one commit."""

import argparse
import re
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, ModelCardData
from safetensors import SafetensorError, safe_open

from pipeline.errors import InputError
from pipeline.folders import shipped
from pipeline.networks.weights import BACKBONE, OWN, SETTING

ROOT = Path(__file__).parents[1]
LOCAL_LINK = re.compile(r"\[([^\]]+)\]\((?![a-z]+:|#)(?:\.\./)?([^)]+)\)")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.publish", description=__doc__)
    parser.add_argument("repository", metavar="OWNER/NAME")
    parser.add_argument("--weights", type=Path, default=shipped("weights"), metavar="DIR")
    parser.add_argument("--public", action="store_true", help="a new repository is private otherwise")
    parser.add_argument("--licence", default="apache-2.0", help="such as cc-by-nc-4.0 if trained on VITON-HD")
    args = parser.parse_args(arguments)
    try:
        repository = publish(args.repository, files_of(args.weights, args.licence), args.public)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    print(f"Published. To use these weights, set {SETTING}={repository}")


def files_of(weights: Path, licence: str) -> dict[str, Path | bytes]:
    """By name in the repository. Whatever else lies in the folder stays here."""
    paths = {*weights.glob("*.safetensors"), *(weights / f"{name}.safetensors" for name in OWN)}
    networks = {path.name: path for path in sorted(paths)}
    for path in networks.values():
        try:
            safe_open(path, "pt")
        except (OSError, SafetensorError):
            raise InputError(
                f"{path}: it is missing or damaged. Train it, or copy in the shipped one."
            ) from None
    if not (weights / "README.md").is_file():
        raise InputError(f"{weights}: it has no README.md. Write the weights' card there.")
    terms = {"CREDITS.md": _unlinked(ROOT / "docs" / "credits.md").encode()}
    own = {"LICENSE": ROOT / "LICENSE"} if licence == "apache-2.0" else {}
    return {**networks, "README.md": _card(weights / "README.md", licence).encode(), **terms, **own}


def publish(repository: str, files: dict[str, Path | bytes], public: bool) -> str:
    api, operations = HfApi(), [CommitOperationAdd(name, content) for name, content in files.items()]
    try:
        name = api.create_repo(repository, private=not public, exist_ok=True).repo_id
        api.create_commit(name, operations, commit_message="Publish the weights and their card")
    except Exception as error:  # The Hub client's errors share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{repository}: could not publish ({cause}). Check the name, and run hf auth login with a token "
            "that may write."
        ) from error
    return name


def _card(readme: Path, licence: str) -> str:
    data = ModelCardData(
        license=licence, base_model=BACKBONE, pipeline_tag="image-to-image", tags=["virtual-try-on"]
    )
    ending = "The training data's sources and terms are in [CREDITS.md](CREDITS.md)."
    return f"---\n{data.to_yaml()}\n---\n\n{_unlinked(readme)}\n{ending}\n"


def _unlinked(page: Path) -> str:
    """Links to the project's other pages would lead nowhere on the Hub."""
    return LOCAL_LINK.sub(r"\1 (`\2` in Fitting Room's source)", page.read_text("utf-8-sig"))


if __name__ == "__main__":
    main()
