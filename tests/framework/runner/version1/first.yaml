# The experiment in results.db, a database of format 1. Every later version must read that file as it is.
datasets:
  d:
    inline:
      columns: [x, y, who, class]
      group: who
      rows: [[0.1, 1, p, a], [0.7, 3, p, b], [0.2, 2, q, a], [0.9, 2, q, b], [0.6, 1, r, a], [0.8, 4, r, b],
             [0.3, 3, s, a], [0.4, 2, s, b], [0.5, 0, t, a], [1.2, 3, t, b], [0.0, 2, u, a], [0.6, 5, u, b]]
methods:
  tuned: {fisher: {shrinkage: {tune: [0, 0.5]}}}
  mse: mse
validation: {kfold: {folds: 3, repeats: 2}}
metrics: [accuracy, log_loss]
permutations: 9
