"""Tables whose truth is known, and what ordlab concludes from them. `false_alarms.py` runs these.

A trial draws one table, and yields a `Claim` for each sentence that could be right or wrong on it.
"""
