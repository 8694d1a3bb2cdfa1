# Which of 500 genes tell cases from controls? Each method chooses its genes inside each training fold.
name: features
seed: 1

datasets:
  genes:
    path: data/expression.csv                     # a row for each gene
    transpose: true
    join: {path: data/samples.csv, key: sample}   # a row for each sample
    label: status
    positive: case

methods:
  lasso: [{log: {offset: 1}}, standardize, {logistic: {l1_ratio: 1, c: {tune: auto}}}]
  pls_da: [{log: {offset: 1}}, standardize, {pls: {components: {tune: auto}}}, fisher]
  centroids: [{log: {offset: 1}}, {shrunken_centroids: {threshold: {tune: auto}}}]
  best_few: [{log: {offset: 1}}, {select: {count: {tune: auto}}}, {fisher: {shrinkage: auto}}]

validation: {kfold: {folds: 5}}
metrics: [accuracy, roc_auc]
keep_weights: true
