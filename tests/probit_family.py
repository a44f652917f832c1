"""A family that the product does not have, to show that one module is enough."""

import numpy as np
from scipy import special

from reportgen.families.binary import MEASURES, BinaryFamily
from reportgen.families.vocabulary import Vocabulary


def _hazard(z):
    return np.exp(-(z**2) / 2 - special.log_ndtr(z)) / np.sqrt(2 * np.pi)


class ProbitLink:
    mean = staticmethod(special.ndtr)
    link = staticmethod(special.ndtri)

    def slope(self, eta):
        return np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi)

    def kernel_and_score(self, y, eta):
        kernel = y * special.log_ndtr(eta) + (1 - y) * special.log_ndtr(-eta)
        return kernel, y * _hazard(eta) - (1 - y) * _hazard(-eta)

    def curvature(self, y, eta):
        up, down = _hazard(eta), _hazard(-eta)
        return y * up * (up + eta) + (1 - y) * down * (down - eta)

    def constant(self, y):
        return 0.0


class Probit(BinaryFamily):
    name = "probit"
    distribution = ProbitLink()
    vocabulary = Vocabulary(
        adjective="probit",
        model="probit regression",
        estimation="maximum likelihood",
        citations=(),
        ratio=None,
        response="the probit of {event}",
        scale="probit of {event}",
        fitted="probability of {event}",
        is_probability=True,
        in_outcome_units=False,
        remark="",
        measures=MEASURES,
    )
