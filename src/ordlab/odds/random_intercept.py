"""How much the groups of a mixed model differ."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ordlab.odds.mixed import MixedFit
from ordlab.odds.profile import CRITICAL, profile_limit


def random_intercept_table(fit: MixedFit) -> pd.DataFrame:
    """The standard deviation and the intraclass correlation, with profile-likelihood intervals.

    A variance cannot be negative, so the p of its likelihood-ratio test is half of chi-square's.
    """
    last, chi_square = len(fit.parameters) - 1, 2 * fit.gain
    low = abs(profile_limit(fit, last, -1)) if chi_square > CRITICAL**2 else 0.0
    deviations = np.array([fit.random_sd, low, profile_limit(fit, last, 1)])
    correlations = deviations**2 / (deviations**2 + fit.likelihood.link.variance)
    table = pd.DataFrame([deviations, correlations], columns=["estimate", "low", "high"])
    table.insert(0, "figure", ["standard deviation", "intraclass correlation"])
    return table.assign(p=chdtrc(1, chi_square) / 2 if fit.gain else 1.0)
