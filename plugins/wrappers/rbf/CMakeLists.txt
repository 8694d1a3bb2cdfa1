# Gaussian basis functions at k-means centres.
cleave_add_builtin_plugin(rbf)
