-- When and where each run took place, and what it added.
SELECT run, experiment, started, round(seconds, 2) AS seconds, state, computed, failed, reused, host, version,
       blas_kernel
FROM provenance
ORDER BY started, run;
