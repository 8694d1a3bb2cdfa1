plugins: [build/my_plugin.so]

datasets:
  blobs: {synthetic: {rows: 120, features: 30, classes: 3, separation: 4}}  # or your own file: heart.csv

methods:
  fisher: fisher
  nearest_mean: nearest_mean

validation: {my_plugin: {repeats: 20}}
