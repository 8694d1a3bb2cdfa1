# Classifiers by Euclidean distance: nearest_mean and nearest_neighbor.
cleave_add_builtin_plugin(nearest)
