# Accuracy against the training size. Fisher's is worst where the rows are about as many as the 30 features.
# `cleave report -o report.html` draws the curves.
name: learning_curve
seed: 1

datasets:
  wdbc: data/wdbc.csv

methods:
  fisher: fisher
  fisher_shrunk: {fisher: {shrinkage: auto}}
  logistic: [standardize, logistic]
  nearest_mean: [standardize, nearest_mean]

validation: {holdout: {train_per_class: {grid: [5, 10, 15, 25, 50, 150]}, repeats: 20}}
metrics: [accuracy]
