"""The links: P(grade <= k) = F(threshold_k - score), for five distribution functions F."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, log_ndtr, logit, ndtr, ndtri

from ordlab.core.arrays import Floats
from ordlab.core.cumulative_link import (
    margin_gradient,
    margin_log_likelihood,
    width_gradient,
    width_log_likelihood,
)

# The threshold beyond an end of the scale. Infinity would give NaN when multiplied by zero.
FAR = 1e100


class Interval(NamedTuple):
    """log(F(upper) - F(lower)), its derivatives by each end, and minus its second derivatives."""

    value: Floats
    by_upper: Floats
    by_lower: Floats
    upper_curvature: Floats
    lower_curvature: Floats
    cross_curvature: Floats


class Link:
    """A distribution. The likelihood uses logarithms, since a wild row's probability underflows."""

    name: str
    variance: float

    def log_cdf(self, x: Floats) -> Floats:
        raise NotImplementedError

    def log_density(self, x: Floats) -> Floats:
        raise NotImplementedError

    def log_density_slope(self, x: Floats) -> Floats:
        raise NotImplementedError

    def quantile(self, share: Floats) -> Floats:
        raise NotImplementedError

    def log_survival(self, x: Floats) -> Floats:
        return self.log_cdf(-x)  # of a symmetric distribution

    def cdf(self, x: Floats) -> Floats:
        return np.exp(self.log_cdf(x))

    def density(self, x: Floats) -> Floats:
        return np.exp(self.log_density(x))

    def interval(self, upper: Floats, lower: Floats) -> Interval:
        # Subtract in the nearer tail, where no digits cancel.
        is_high = upper + lower > 0
        larger, smaller = np.empty((2, len(upper)))
        larger[is_high] = self.log_survival(lower[is_high])
        smaller[is_high] = self.log_survival(upper[is_high])
        larger[~is_high] = self.log_cdf(upper[~is_high])
        smaller[~is_high] = self.log_cdf(lower[~is_high])
        value = larger + np.log(-np.expm1(smaller - larger))
        by_upper = np.exp(self.log_density(upper) - value)
        by_lower = -np.exp(self.log_density(lower) - value)
        return Interval(
            value,
            by_upper,
            by_lower,
            by_upper * (by_upper - self.log_density_slope(upper)),
            by_lower * (by_lower - self.log_density_slope(lower)),
            by_upper * by_lower,
        )


class Logit(Link):
    name, variance = "logit", np.pi**2 / 3

    def log_cdf(self, x: Floats) -> Floats:
        return np.asarray(log_expit(x))

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(expit(x))

    def density(self, x: Floats) -> Floats:
        tail = np.exp(-np.abs(x))
        return np.asarray(tail / (1 + tail) ** 2)

    def quantile(self, share: Floats) -> Floats:
        return np.asarray(logit(share))

    def interval(self, upper: Floats, lower: Floats) -> Interval:
        """As the product in `core/cumulative_link.py`, which is quicker and exact in the tails."""
        width = upper - lower
        above, below, apart = margin_gradient(upper), margin_gradient(-lower), width_gradient(width)
        width_curvature = apart * (1 + apart)
        value = margin_log_likelihood(upper) + margin_log_likelihood(-lower)
        return Interval(
            value + width_log_likelihood(width),
            above + apart,
            -below - apart,
            above * (1 - above) + width_curvature,
            below * (1 - below) + width_curvature,
            -width_curvature,
        )


class Probit(Link):
    name, variance = "probit", 1.0

    def log_cdf(self, x: Floats) -> Floats:
        return np.asarray(log_ndtr(x))

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(ndtr(x))

    def log_density(self, x: Floats) -> Floats:
        return np.asarray(-(x**2 + np.log(2 * np.pi)) / 2)

    def log_density_slope(self, x: Floats) -> Floats:
        return -x

    def quantile(self, share: Floats) -> Floats:
        return np.asarray(ndtri(share))


class ComplementaryLogLog(Link):
    """F(x) = 1 - exp(-exp(x)), which gives proportional hazards."""

    name, variance = "cloglog", np.pi**2 / 6

    def log_cdf(self, x: Floats) -> Floats:
        # Below -40 the logarithm is x to all digits.
        return np.where(x < -40, x, np.log(-np.expm1(-np.exp(x.clip(-40, 40)))))

    def log_survival(self, x: Floats) -> Floats:
        return -np.exp(np.minimum(x, 600))

    def log_density(self, x: Floats) -> Floats:
        return x + self.log_survival(x)

    def log_density_slope(self, x: Floats) -> Floats:
        return 1 + self.log_survival(x)

    def quantile(self, share: Floats) -> Floats:
        return np.log(-np.log1p(-share))


class LogLog(Link):
    """F(x) = exp(-exp(-x)), the mirror image of the complementary log-log."""

    name, variance = "loglog", np.pi**2 / 6
    _mirror = ComplementaryLogLog()

    def log_cdf(self, x: Floats) -> Floats:
        return self._mirror.log_survival(-x)

    def log_survival(self, x: Floats) -> Floats:
        return self._mirror.log_cdf(-x)

    def log_density(self, x: Floats) -> Floats:
        return self._mirror.log_density(-x)

    def log_density_slope(self, x: Floats) -> Floats:
        return -self._mirror.log_density_slope(-x)

    def quantile(self, share: Floats) -> Floats:
        return -self._mirror.quantile(1 - share)


class Cauchit(Link):
    name, variance = "cauchit", np.nan  # the Cauchy distribution has none

    def log_cdf(self, x: Floats) -> Floats:
        return np.asarray(np.log(np.arctan2(1, -x) / np.pi))

    def log_density(self, x: Floats) -> Floats:
        return np.asarray(-np.log1p(x**2) - np.log(np.pi))

    def log_density_slope(self, x: Floats) -> Floats:
        return -2 * x / (1 + x**2)

    def quantile(self, share: Floats) -> Floats:
        return np.tan(np.pi * (share - 0.5))


LOGIT = Logit()
LINKS = {link.name: link for link in (LOGIT, Probit(), ComplementaryLogLog(), LogLog(), Cauchit())}
