# Fisher against a random forest and a kernel SVM from scikit-learn, on the same folds. It needs a Python with
# scikit-learn: `python3` on the path, or CLEAVE_PYTHON. For the paper's table, follow it with
#   cleave compare --reference fisher --format latex
name: baselines
seed: 1

datasets:
  iris: data/iris.csv
  wine: data/wine.csv
  wdbc: data/wdbc.csv
  sonar: data/sonar.csv
  vehicle: data/vehicle.csv

methods:
  fisher: {fisher: {shrinkage: auto}}
  forest: {python: {class: sklearn.ensemble.RandomForestClassifier}}
  svm: [standardize, {python: {class: sklearn.svm.SVC, parameters: {C: {tune: [1, 10, 100]}}}}]

validation: {kfold: {folds: 10}}
metrics: [accuracy, roc_auc]
