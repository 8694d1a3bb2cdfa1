plugins: [build/my_plugin.so]

datasets:
  my_plugin: example.my_plugin  # the ending picks the plugin

methods:
  fisher: fisher
  nearest_mean: nearest_mean

validation: {kfold: {folds: 3}}
