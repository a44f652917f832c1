"""What models are called in the text."""

import re

from reportgen.apa.wording import sentence_text
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def in_text(model_id: str, label: str | None, alone: bool) -> str:
    """As it reads in mid-sentence: the log time model, Model 2, or the model."""
    words = label or " ".join(model_id.replace("_", " ").split()) or "m"
    if not label:
        words = re.sub(r"\b(log|ln) (log|ln)\b", r"\1–\2", words)
        words = re.sub(r"\b(poisson|firth|wald)\b", lambda name: name[0].title(), words)
        if words in _NUMBER_WORDS:
            return f"Model {_NUMBER_WORDS.index(words) + 1}"
        if alone and words in ("m", "model", "fit"):
            return "the model"
        if len(words) == 1:
            return f"Model {words.upper()}"
        words = re.sub(r"^(m|mod) ?(?=\d+[a-z]?$)", "model", words)
    if numbered := re.match(r"(model|step|block) ?(\d.*|[A-Z]\b.*)", words, re.I):
        return f"{numbered[1].title()} {numbered[2]}"
    article = "" if words.lower().startswith("the ") else "the "
    return article + words + ("" if re.search(r"\b(model|regression)\b", words, re.I) else " model")


def together(names: list[str]) -> Inlines:
    """Such as: the linear and log time models."""
    if len(names) > 1 and all(name.startswith("the ") and name.endswith(" model") for name in names):
        return fill(
            "the {} models", series(name.removeprefix("the ").removesuffix(" model") for name in names)
        )
    for start in ("the model of ", "the model for "):
        if len(names) > 1 and all(name.startswith(start) for name in names):
            return run(start.replace("model", "models"), series(name.removeprefix(start) for name in names))
    for word in ("Model", "Step"):
        if len(names) > 1 and all(re.fullmatch(rf"{word} \w+", name) for name in names):
            return fill("{}s {}", word, series(name.removeprefix(f"{word} ") for name in names))
    return series(names)


def heading(name: str) -> str:
    return sentence_text(name.removeprefix("the "))
