"""Turns answers in words into numbers."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from reportgen.data.categories import parse_categories
from reportgen.data.orders import code_of
from reportgen.data.table import CellColumn, tidy
from reportgen.errors import choices
from reportgen.formula.expression_values import RowFault, Values, key_number
from reportgen.spec.data_keys import VariableSpec


def score_answers(
    name: str, column: CellColumn, scores: Mapping[str, float], missing_values: Sequence[str]
) -> Values:
    """Among listed words, a number within their scores is itself, since often only the ends have words."""
    score_of = {tidy(answer): score for answer, score in scores.items()}
    answers = parse_categories(
        name, column, VariableSpec(levels={key: key for key in score_of}), missing_values
    )
    keys, low, high = answers.keys or (), min(scores.values()), max(scores.values())
    only_words = all(math.isnan(key_number(answer)) for answer in score_of)

    def score(key: str) -> float:
        return score_of.get(key, code_of(key) if only_words and low <= code_of(key) <= high else math.nan)

    def explain(row: int) -> tuple[str, str]:
        key = keys[int(answers.numbers[row])]
        return (
            f"'{key[:60]}' in '{name}' is not among the 'scores'.",
            f"{choices(key, score_of, 'answers')} Add it to 'scores' or 'missing_values', or exclude the row.",
        )

    numbers = answers.by_key(list(map(score, keys)))
    unscored = np.isnan(numbers) & ~np.isnan(answers.numbers)
    labels = {f"{score:g}": answer for answer, score in score_of.items()}
    return Values(
        name, numbers, labels=labels, faults=(RowFault(unscored, explain),) if unscored.any() else ()
    )
