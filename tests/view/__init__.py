"""A package, so that its tests can share one browser, which ends before other tests begin."""
