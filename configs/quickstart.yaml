# Fisher, least squares and perceptron variants on four real tables, all on the same folds.
name: quickstart
seed: 1

datasets:
  iris: data/iris.csv
  wine: data/wine.csv
  wdbc: data/wdbc.csv
  vehicle: data/vehicle.csv

methods:
  fisher: fisher
  fisher_shrunk: {fisher: {shrinkage: auto}}
  fisher_pairs: [one_vs_one, fisher]
  mse: mse
  mse_quadratic: [standardize, {polynomial: {degree: 2}}, {mse: {ridge: 10}}]
  perceptron: [standardize, perceptron]
  linear_machine: [standardize, linear_machine]
  majority: majority

validation: {kfold: {folds: 10, repeats: 3}}
