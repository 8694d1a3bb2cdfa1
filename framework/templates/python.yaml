datasets:
  blobs: {synthetic: {rows: 120, features: 30, classes: 3, separation: 4}}  # or your own file: heart.csv

methods:
  my_plugin: {python: {file: my_plugin.py, class: Classifier, parameters: {shrinkage: {tune: [0.0, 0.5]}}}}
  fisher: fisher
