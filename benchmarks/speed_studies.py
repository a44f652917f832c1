"""The made-up studies that speed.py times. Each writes study.yaml, and what that names, into a folder."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

_MEMORY = Path(__file__).resolve().parents[1] / "examples" / "memory"
_ITEMS = 200


def _write(folder: Path, data: pd.DataFrame, spec: str) -> None:
    data.to_csv(folder / "study.csv", index=False, float_format="%.4f")
    (folder / "study.yaml").write_text(f"data: study.csv\n{spec}\n")


def _normal(random: np.random.Generator, rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(rows, columns)), columns=[f"x{i + 1}" for i in range(columns)])


def memory(folder: Path) -> None:
    shutil.copy(_MEMORY / "memory.csv", folder)
    spec = (_MEMORY / "memory.yaml").read_text()
    (folder / "study.yaml").write_text(f"{spec}report:\n  casewise: true\n")


def large(folder: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    x = _normal(random, rows, 10) + 0.5 * random.normal(size=(rows, 1))
    signal, terms = x @ np.linspace(-0.2, 0.3, 10), " + ".join(x)
    y = np.exp(2 + 0.5 * signal + 0.4 * random.normal(size=rows))
    hit = random.random(rows) < 1 / (1 + np.exp(0.5 - signal))
    spec = f"""\
correlations: {{main: {{variables: [x1, y]}}}}
models:
  linear: y ~ {terms}
  logged: ln(y) ~ {terms}
  logistic: {{formula: hit ~ {terms}, family: logistic}}
comparisons: {{scale: {{models: [linear, logged]}}}}"""
    _write(folder, x.assign(y=y, hit=hit.astype(int)), spec)


def crossed(folder: Path, subjects: int) -> None:
    random, rows = np.random.default_rng(3), subjects * _ITEMS
    subject, item = np.divmod(np.arange(rows), _ITEMS)
    primed, length = (subject + item) % 2, random.normal(size=rows)
    own = random.multivariate_normal([0, 0], [[0.25, 0.04], [0.04, 0.04]], subjects)[subject]
    own += random.multivariate_normal([0, 0], [[0.09, 0], [0, 0.02]], _ITEMS)[item]
    speed = own[:, 0] + (0.2 + own[:, 1]) * primed + 0.1 * length + random.normal(size=rows)
    trials = pd.DataFrame(
        {"subject": subject, "item": item, "primed": primed, "length": length, "speed": speed}
    )
    formula = "speed ~ primed + length + (1 + primed | subject) + (1 + primed | item)"
    _write(folder, trials, f"models:\n  m: {formula}")


def firth(folder: Path, predictors: int, levels: int = 0) -> None:
    random, rows = np.random.default_rng(3), 5000
    x = _normal(random, rows, predictors)
    if levels:
        x["site"] = [f"site {i}" for i in random.integers(levels, size=rows)]
    ok = (random.logistic(size=rows) < 0.5 * x.x1).astype(int)
    model = f"{{formula: ok ~ {' + '.join(x)}, family: logistic, estimator: firth}}"
    _write(folder, x.assign(ok=ok), f"models:\n  m: {model}")


def ranks(folder: Path) -> None:
    x = _normal(np.random.default_rng(3), 300, 30)
    _write(
        folder, x, f"correlations:\n  c: {{variables: [{', '.join(x)}], method: spearman, bootstrap: 2000}}"
    )


def many_models(folder: Path, count: int) -> None:
    models = "".join(f"  m{i}: x{i + 3} ~ x1 + x2\n" for i in range(count))
    _write(folder, _normal(np.random.default_rng(3), 200, count + 2), f"models:\n{models}")


SURVEY_SPECS = {
    "anova": "models:\n  m: {formula: score ~ arm * sex, contrasts: [{of: arm}]}",
    "moderation": "models:\n  m:\n    formula: score ~ center(x1) * center(x2) + x3\n"
    "    simple_slopes: [{of: x1, by: x2}]",
    "table1": "descriptives: {by: arm, variables: [x1, x2, x3, score, sex, choice], tests: true}",
    "ordinal": "models:\n  m: {formula: rating ~ x1 + x2 + arm, family: ordinal}",
    "multinomial": "models:\n  m: {formula: choice ~ x1 + x2 + arm, family: multinomial}",
    "mediation": "mediations:\n  m: {x: x1, mediators: [x2, x3], y: score}",
    "mixed-logistic": "models:\n  m: {formula: passed ~ x1 + sex + (1 | school), family: logistic}",
}


def survey(folder: Path, rows: int, analysis: str) -> None:
    random = np.random.default_rng(5)
    x = _normal(random, rows, 3) + 0.6 * random.normal(size=(rows, 1))
    arm, school = random.integers(4, size=rows), np.arange(rows) // 10
    signal = 0.4 * x.x1 + 0.3 * x.x2 + 0.2 * x.x1 * x.x2 + 0.25 * arm
    utilities = np.outer(signal, [0, 0.5, -0.5]) + random.gumbel(size=(rows, 3))
    data = x.assign(
        arm=np.array(["control", "low", "medium", "high"])[arm],
        sex=random.choice(["female", "male"], rows),
        score=signal + random.normal(size=rows),
        rating=1 + np.digitize(signal + random.logistic(size=rows), [-1, 0, 1, 2]),
        choice=np.array(["bus", "car", "train"])[utilities.argmax(axis=1)],
        passed=(signal + random.normal(size=rows)[school] > random.logistic(size=rows)).astype(int),
    )
    if analysis == "mixed-logistic":
        data["school"] = school
    _write(folder, data, SURVEY_SPECS[analysis])


def paper(folder: Path, studies: int) -> None:
    for index in range(studies):
        (folder / f"s{index}").mkdir()
        survey(folder / f"s{index}", 300 + index, ("anova", "moderation", "mediation")[index % 3])
    listed = "".join(f"  Study {index + 1}: s{index}/study.yaml\n" for index in range(studies))
    (folder / "study.yaml").write_text(f"studies:\n{listed}")


def manuscript(folder: Path, variables: int, statistics: int) -> None:
    """A matrix of correlations, and a paper.md that quotes some. Every fifth has the wrong df."""
    random = np.random.default_rng(3)
    x = _normal(random, 300, variables) + random.normal(size=(300, 1))
    _write(folder, x, f"correlations:\n  c: {{variables: [{', '.join(x)}]}}")
    correlations, sentences = x.corr(), []
    for index in range(statistics):
        one, other = random.choice(x.columns, 2, replace=False)
        r, df = correlations[one][other], 298 if index % 5 else 290
        sentences.append(
            f"Here {one} rose with {other}, *r*({df}) = {r:.2f}, *p* < .001.".replace("= 0.", "= .")
        )
    (folder / "paper.md").write_text("\n\n".join(sentences))
