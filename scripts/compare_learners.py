"""Fits scikit-learn's learners on the very rows that ours see, and fails if one of ours is behind by over 0.03.

pip install scikit-learn
newsecho models features SET counts tf_idf | python scripts/compare_learners.py
"""

import json
import sys
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

MARGIN = 0.03
# The first settings of crates/core/src/classify/algorithm.rs, or the nearest to them.
PEERS = {
    "logistic_regression": LogisticRegression(C=4, max_iter=200),
    "linear_svm": LinearSVC(C=1, class_weight="balanced"),
    "kernel_svm": SVC(C=1),
    "knn": KNeighborsClassifier(10),
    "decision_tree": DecisionTreeClassifier(random_state=0),
    "random_forest": RandomForestClassifier(200, min_samples_leaf=2, random_state=0),
    "gradient_boosting": GradientBoostingClassifier(
        subsample=0.5, max_features=0.1, random_state=0
    ),
    "mlp": MLPClassifier((64,), max_iter=30, random_state=0),
    "naive_bayes": MultinomialNB(alpha=0.1),
}
# Every class weighs the same, as with ours. Of these, one weighs them itself and the other cannot.
UNWEIGHTED = ("linear_svm", "knn")

Listed = list[tuple[list[tuple[int, float]], int]]


def matrix(rows: Listed, width: int) -> Any:
    cells = [
        (value, row, column)
        for row, (entries, _) in enumerate(rows)
        for column, value in entries
    ]
    values, *places = zip(*cells, strict=True)
    return csr_matrix((values, places), shape=(len(rows), width), dtype=np.float32)


def main() -> None:
    given = json.load(sys.stdin)
    width = 1 + max(
        entries[-1][0] for entries, _ in given["train"] + given["test"] if entries
    )
    train, test = (matrix(given[part], width) for part in ("train", "test"))
    known, truth = ([label for _, label in given[part]] for part in ("train", "test"))
    behind = []
    for name, ours in given["macro_f1"].items():
        weights = (
            {}
            if name in UNWEIGHTED
            else {"sample_weight": compute_sample_weight("balanced", known)}
        )
        theirs = f1_score(
            truth,
            PEERS[name].fit(train, known, **weights).predict(test),
            average="macro",
        )
        print(f"{name:20} ours {ours:.3f}  scikit-learn {theirs:.3f}", flush=True)
        if ours < theirs - MARGIN:
            behind.append(name)
    if behind:
        sys.exit(f"behind: {', '.join(behind)}")


if __name__ == "__main__":
    main()
