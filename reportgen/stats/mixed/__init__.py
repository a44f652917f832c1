"""Mixed models as lme4 and lmerTest define them.

Describe each random term by a `terms.Effects`, and call `linear.fit_linear` or `laplace.fit_laplace`. Both
return a `results.MixedFit`, or raise one of `failures`. The other modules are their machinery.
"""
