"""The model families, by the name that a spec gives them."""

from reportgen.stats.families.linear import LINEAR
from reportgen.stats.families.logistic import LOGISTIC
from reportgen.stats.families.negative_binomial import NEGATIVE_BINOMIAL
from reportgen.stats.families.poisson import POISSON

FAMILIES = {
    "linear": LINEAR,
    "logistic": LOGISTIC,
    "poisson": POISSON,
    "negative_binomial": NEGATIVE_BINOMIAL,
}
