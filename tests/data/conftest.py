from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from studies import load_study

from reportgen.data.dataset import Dataset
from reportgen.data.prepare import prepare
from reportgen.errors import InputError


@pytest.fixture
def prepared(tmp_path: Path) -> Callable[..., Dataset]:
    """Prepares a spec with data given as text, bytes or a file. Other keywords go under `data`."""

    def run(content: str | bytes | Path, spec: str = "models: {m: y ~ x}", **keys: Any) -> Dataset:
        path = content if isinstance(content, Path) else tmp_path / "d.csv"
        if not isinstance(content, Path):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        data = "".join(f", {key}: {value}" for key, value in keys.items())
        (tmp_path / "s.yaml").write_text(f"data: {{path: {path.name}{data}}}\n{spec}\n", encoding="utf-8")
        return prepare(load_study(tmp_path / "s.yaml"))

    return run


@pytest.fixture
def refused(prepared: Callable[..., Dataset]) -> Callable[..., str]:
    def run(*arguments: Any, **keys: Any) -> str:
        with pytest.raises(InputError) as caught:
            prepared(*arguments, **keys)
        return str(caught.value)

    return run
