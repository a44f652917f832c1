"""The families of models, by the name that a spec gives them."""

from reportgen.families.family import Family
from reportgen.families.linear import Linear
from reportgen.families.logistic import Logistic
from reportgen.families.multinomial import Multinomial
from reportgen.families.negative_binomial import NegativeBinomial
from reportgen.families.ordinal import Ordinal
from reportgen.families.poisson import Poisson

FAMILIES: dict[str, Family] = {
    "linear": Linear(),
    "logistic": Logistic(),
    "poisson": Poisson(),
    "negative_binomial": NegativeBinomial(),
    "ordinal": Ordinal(),
    "multinomial": Multinomial(),
}
