"""Writes survey.csv: made-up answers, laid out as Qualtrics exports them."""

import csv
import json
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

N = 240
ITEMS = {
    "Q3": ["I have too much to do", "Deadlines worry me", "I can keep up with my work", "I feel rushed"],
    "Q4": ["Someone listens to me", "I can ask for help", "My friends stand by me", "I face things alone"],
    "Q5": ["I feel cheerful", "I wake up rested", "My days interest me", "I feel calm", "I feel worn out"],
}
REVERSED = {"Q3_3", "Q4_4", "Q5_5"}

random = np.random.default_rng(2026)
stress = random.normal(size=N)
support = -0.25 * stress + random.normal(size=N)
wellbeing = -0.35 * stress + 0.3 * support + 0.25 * stress * support + 0.75 * random.normal(size=N)
starts = [datetime(2026, 3, 2, 9) + timedelta(minutes=47 * row) for row in range(N)]
finished = random.random(N) > 0.04

columns = {
    ("StartDate", "Start Date"): starts,
    ("Duration (in seconds)", "Duration (in seconds)"): random.lognormal(5.6, 0.5, N).astype(int),
    ("Finished", "Finished"): finished.astype(int),
    ("ResponseId", "Response ID"): [f"R_madeup{row:04}" for row in range(N)],
    ("Q1", "How old are you?"): 18 + random.gamma(2, 2.5, N).astype(int),
    ("Q2", "Please choose 4 for this question."): np.where(random.random(N) < 0.05, 2, 4),
}
for (question, texts), trait in zip(ITEMS.items(), (stress, support, wellbeing), strict=True):
    for number, text in enumerate(texts, 1):
        name = f"{question}_{number}"
        signal = trait * (-1 if name in REVERSED else 1) + 0.8 * random.normal(size=N)
        answers = np.clip(np.round(4 + 1.1 * signal), 1, 7).astype(int).astype(str)
        skipped = (random.random(N) < 0.015) | (~finished & (question == "Q5"))
        columns[name, f"In the last month,\nhow true was this? - {text}"] = np.where(skipped, "", answers)

with Path(__file__).with_name("survey.csv").open("w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows(zip(*columns, strict=True))
    writer.writerow(json.dumps({"ImportId": name}, separators=(",", ":")) for name, _ in columns)
    writer.writerows(zip(*columns.values(), strict=True))
