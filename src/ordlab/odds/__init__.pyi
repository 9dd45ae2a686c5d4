from .api import odds_ratios as odds_ratios
from .result import OddsRatios as OddsRatios

__all__: list[str]
