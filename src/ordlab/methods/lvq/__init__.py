"""Learning vector quantisation with a learnt metric (Fouad and Tino, 2012)."""
