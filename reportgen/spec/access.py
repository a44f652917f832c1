"""Which files a spec may name. In CI the spec may come from a stranger's pull request, and the report is public."""

import os
from pathlib import Path

from reportgen.errors import Place, refusal

# `--data-root` sets this variable, which worker processes inherit and a script that uses the API can set.
DATA_ROOT_VARIABLE = "REPORTGEN_DATA_ROOT"


def check_access(path: Path, spec_folder: Path, place: Place | None) -> None:
    """Refuses a file that CI may not read. `path` is the one to be opened, already joined to the spec's folder."""
    if not os.environ.get("CI"):
        return
    if "\0" in str(path):
        raise refusal("A path cannot hold a NUL character.", "Retype it.", place)
    target, folder = _without_links(path), _without_links(spec_folder)
    repository = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    roots = [folder, repository or folder]
    if data_root := os.environ.get(DATA_ROOT_VARIABLE):
        roots.append(_without_links(Path(data_root)))
    routes = [target.relative_to(root) for root in roots if target.is_relative_to(root)]
    if not routes:
        home = "the repository" if repository else "the spec's folder"
        raise refusal(
            f"'{path}' leads outside {home}, which is not allowed when CI is set.",
            f"Move the file into {home}, or name the folder that holds it with --data-root.",
            place,
        )
    if ".git" in target.parts or all(_is_hidden(route) for route in routes):
        raise refusal(
            f"'{path}' leads to a hidden file or into a hidden folder, which is not allowed when CI is set.",
            "Keep the file where no name on its path starts with a dot.",
            place,
        )


def _without_links(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


def _is_hidden(route: Path) -> bool:
    return any(name.startswith(".") for name in route.parts)
