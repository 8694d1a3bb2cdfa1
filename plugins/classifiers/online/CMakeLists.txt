# Learners that correct their weights row by row: perceptron, linear_machine and widrow_hoff.
cleave_add_builtin_plugin(online)
