from .data.table_encoder import TableEncoder as TableEncoder
from .methods.ensemble.auto import AutoOrdinal as AutoOrdinal
from .methods.ensemble.gpor import GPOR as GPOR
from .methods.kernel_learning.kdlor import KDLOR as KDLOR
from .methods.kernel_learning.kernel_lvq import KernelOGMLVQ as KernelOGMLVQ
from .methods.kernel_learning.okl import MSOKL as MSOKL
from .methods.kernel_learning.okl import UOKL as UOKL
from .methods.kernels.decomposed import DecomposedKernel as DecomposedKernel
from .methods.lvq.estimators import GMLVQ as GMLVQ
from .methods.lvq.estimators import MLVQ as MLVQ
from .methods.lvq.estimators import OGMLVQ as OGMLVQ
from .methods.lvq.estimators import OMLVQ as OMLVQ
from .methods.lvq.soft import SoftOLVQ as SoftOLVQ
from .methods.proportional_odds import ProportionalOdds as ProportionalOdds
from .methods.search import OrdinalSearchCV as OrdinalSearchCV
from .methods.svm.estimators import REDSVM as REDSVM
from .methods.svm.estimators import SVOREX as SVOREX
from .methods.svm.estimators import SVORIM as SVORIM
from .methods.trees.boosting import OrdinalBoosting as OrdinalBoosting
from .methods.trees.cumulative import CumulativeBoosting as CumulativeBoosting
from .methods.trees.forest import OrdinalForest as OrdinalForest
from .methods.trees.logitboost import WeightedLogitBoost as WeightedLogitBoost

__version__: str
__all__: list[str]
