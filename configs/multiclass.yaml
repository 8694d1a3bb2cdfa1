# Three ways from two classes to many. The first two leave regions undecided; the linear machine leaves none.
name: multiclass
seed: 1

datasets:
  iris: data/iris.csv
  vehicle: data/vehicle.csv

methods:
  against_rest: [standardize, {one_vs_rest: {undecided: {grid: [reject, resolve]}}}, perceptron]
  pairs: [standardize, {one_vs_one: {undecided: {grid: [reject, resolve]}}}, perceptron]
  machine: [standardize, linear_machine]

metrics: [accuracy, reject_rate, accepted_accuracy]
