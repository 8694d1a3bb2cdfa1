# Linear projections: pca, lda_projection, mmc and trace_ratio.
cleave_add_builtin_plugin(projections)
