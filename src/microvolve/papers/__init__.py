"""The experiments of the ECSL paper and the Bayesian thesis, played again and set beside their figures."""
