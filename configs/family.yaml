# Every kind of classifier, on the same folds. Follow it with `cleave compare` or `cleave report`.
name: family
seed: 1

datasets:
  iris: data/iris.csv
  wine: data/wine.csv
  wdbc: data/wdbc.csv
  sonar: data/sonar.csv
  vehicle: data/vehicle.csv

methods:
  fisher: {fisher: {shrinkage: auto}}
  mse: mse
  widrow_hoff: widrow_hoff
  perceptron: [standardize, perceptron]
  ho_kashyap: ho_kashyap
  min_errors: min_errors
  linear_svm: [standardize, linear_svm]
  logistic: [standardize, logistic]
  gaussian_bayes: {gaussian_bayes: {shrinkage: auto}}
  nearest_mean: [standardize, nearest_mean]
  nearest_neighbor: [standardize, {nearest_neighbor: {k: 5}}]
  rbf: [standardize, rbf, {mse: {ridge: 0.01}}]
