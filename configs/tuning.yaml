# `tune` chooses inside each training fold, so its score is honest. The best point of a `grid` is optimistic.
name: tuning
seed: 1

datasets:
  sonar: data/sonar.csv

methods:
  fisher_grid: {fisher: {shrinkage: {grid: [0, 0.1, 0.5, 0.9]}}}
  fisher_tuned: {fisher: {shrinkage: {tune: [0, 0.1, 0.5, 0.9]}}}
  svm_tuned: [standardize, {pca: {components: {tune: [5, 15, 40]}}}, {linear_svm: {c: {tune: [0.001, 0.1]}}}]

tuning: {validation: {kfold: {folds: 5}}, metric: accuracy}
