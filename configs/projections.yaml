# Discriminant projections where the features outnumber the rows, with and without pca first.
name: projections
seed: 1

datasets:
  wide: {synthetic: {rows: 80, features: 400, classes: 4, separation: 7}}
  sonar:
    csv: {path: data/sonar.csv}
    validation: {holdout: {train_per_class: 25, repeats: 20}}  # 50 rows for 60 features

methods:
  lda: [lda_projection, nearest_mean]
  mmc: [{mmc: {constraint: {grid: [orthogonal, uncorrelated]}}}, nearest_mean]
  trace_ratio: [trace_ratio, nearest_mean]
  pca_lda: [{pca: {components: 12}}, lda_projection, nearest_mean]
  pca_mmc: [{pca: {components: 12}}, mmc, nearest_mean]
  pca_trace_ratio: [{pca: {components: 12}}, trace_ratio, nearest_mean]

metrics: [accuracy]
