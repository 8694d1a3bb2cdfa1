# Generalised discriminants: XOR needs degree 2, and spirals far more.
name: nonlinear
seed: 1

datasets:
  xor: {synthetic: {shape: xor, rows: 400}}
  spirals: {synthetic: {shape: spirals, rows: 400, noise: 0.04}}

methods:
  polynomial: [standardize, {polynomial: {degree: {grid: [1, 2, 3, 5, 7, 9]}}}, {mse: {ridge: 0.001}}]
  rbf: [{rbf: {centers: {grid: [10, 40]}}}, {mse: {ridge: 0.001}}]
  prototypes: {nearest_mean: {prototypes: {grid: [2, 20]}}}
  neighbors: {nearest_neighbor: {k: 5}}

metrics: [accuracy]
