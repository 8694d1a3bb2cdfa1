# Criteria minimised over all the rows at once: linear_svm, logistic, min_errors and ho_kashyap.
cleave_add_builtin_plugin(newton)
