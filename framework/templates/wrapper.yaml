plugins: [build/my_plugin.so]

datasets:
  blobs: {synthetic: {rows: 120, features: 30, classes: 3, separation: 4}}  # or your own file: heart.csv

methods:
  my_plugin: [{my_plugin: {count: {tune: [2, 5, 10]}}}, fisher]
  fisher: fisher
