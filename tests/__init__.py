"""A package, so that `tests.rig` is found even where a dependency installs a `tests` of its own."""
