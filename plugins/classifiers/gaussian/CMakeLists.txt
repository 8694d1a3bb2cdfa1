# The quadratic discriminant: a Gaussian for each class.
cleave_add_builtin_plugin(gaussian)
