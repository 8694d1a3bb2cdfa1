-- Steps towards the documented views. CROSS JOIN fixes the order of the loops.

CREATE VIEW IF NOT EXISTS reported_metrics AS
SELECT plan, number, name FROM metrics
UNION ALL SELECT id, metric_count, 'fit_seconds' FROM plans
UNION ALL SELECT id, metric_count + 1, 'predict_seconds' FROM plans;

CREATE VIEW IF NOT EXISTS planned_series AS
SELECT l.id AS plan, l.digest, d.name AS dataset, m.name AS method, d.id AS dataset_id, p.series, p.skipped,
       d.repeats, d.folds, d.classes, l.metric_count, l.permutations, d.no_permutations
FROM plans l
CROSS JOIN datasets d ON d.plan = l.id
CROSS JOIN methods m ON m.plan = l.id
CROSS JOIN pairings p ON p.dataset = d.id AND p.method = m.number;

CREATE VIEW IF NOT EXISTS current_series AS
SELECT e.name AS experiment, s.*
FROM experiments e
CROSS JOIN planned_series s ON s.plan = e.plan;

CREATE VIEW IF NOT EXISTS current_results AS
SELECT s.experiment, s.dataset, s.method, s.plan, s.metric_count, r.*
FROM current_series s
CROSS JOIN batches b ON b.dataset = s.dataset_id
CROSS JOIN results r ON (r.series, r.permuted, r.repeat, r.start, r.size)
                      = (s.series, b.permuted, b.repeat, b.start, b.size);

-- p = (1 + permutations at least as good) / (1 + permutations). One on which the metric is undefined counts
-- as good, so that it cannot make p smaller.
CREATE VIEW IF NOT EXISTS planned_tests AS
SELECT s.plan, digest, dataset, method, m.name AS metric, permutations,
       t.overall AS observed, nullif(no_permutations, '') AS reason,
       (SELECT CASE WHEN count(*) = permutations AND t.overall IS NOT NULL THEN
                 (1 + total(coalesce(CASE WHEN m.higher_is_better
                                          THEN v.value >= t.overall - 1e-12
                                          ELSE v.value <= t.overall + 1e-12 END, 1)))
                 / (1 + permutations) END
        FROM batches b
        CROSS JOIN results r ON (r.series, r.permuted, r.repeat, r.start, r.size)
                              = (s.series, b.permuted, b.repeat, b.start, b.size)
        CROSS JOIN json_each(r.measured) v
        WHERE b.dataset = s.dataset_id AND b.permuted = 1 AND v.key % metric_count = m.number
          AND no_permutations = '') AS p
FROM planned_series s
CROSS JOIN metrics m ON m.plan = s.plan
LEFT JOIN summaries t ON (t.series, t.repeats, t.metric) = (s.series, s.repeats, m.number)
WHERE permutations > 0;

-- The documented views.

CREATE VIEW IF NOT EXISTS fold_metrics AS
SELECT experiment, dataset, method, repeat, start + v.key / metric_count AS fold, m.name AS metric,
       v.value * 1.0 AS value
FROM current_results r
CROSS JOIN json_each(r.measured) v
CROSS JOIN metrics m ON m.plan = r.plan AND m.number = v.key % metric_count
WHERE permuted = 0
UNION ALL
SELECT experiment, dataset, method, repeat, start + v.key / metric_count, t.name,
       CASE t.name WHEN 'fit_seconds' THEN fit_seconds ELSE predict_seconds END / size
FROM (SELECT 'fit_seconds' AS name UNION ALL SELECT 'predict_seconds') t
CROSS JOIN current_results r
CROSS JOIN json_each(r.measured) v
WHERE permuted = 0 AND v.key % metric_count = 0;

CREATE VIEW IF NOT EXISTS progress AS
SELECT experiment, dataset, method, repeats * folds AS planned,
       coalesce(sum(size * (status = 'done')), 0) AS done,
       coalesce(sum(size * (status NOT IN ('done', 'skipped'))), 0) AS failed,
       CASE skipped WHEN '' THEN coalesce(sum(size * (status = 'skipped')), 0) ELSE repeats * folds END
         AS skipped
FROM current_series s
LEFT JOIN results r ON r.series = s.series AND r.permuted = 0 AND r.repeat <= s.repeats
GROUP BY experiment, dataset, method;

CREATE VIEW IF NOT EXISTS summary AS
SELECT s.experiment, s.dataset, s.method, m.name AS metric, t.mean, t.sd, t.pooled, p.done AS folds, p.failed
FROM progress p
CROSS JOIN current_series s USING (experiment, dataset, method)
CROSS JOIN reported_metrics m ON m.plan = s.plan
LEFT JOIN summaries t ON (t.series, t.repeats, t.metric) = (s.series, s.repeats, m.number);

CREATE VIEW IF NOT EXISTS failures AS
SELECT experiment, dataset, method,
       CASE WHEN NOT permuted THEN repeat END AS repeat, CASE WHEN NOT permuted THEN start END AS fold, status,
       CASE WHEN permuted THEN printf('permutations %d to %d: ', start, start + size - 1)
            WHEN size > 1 THEN printf('folds %d to %d: ', start, start + size - 1)
            ELSE '' END || message AS message
FROM current_results
WHERE status NOT IN ('done', 'skipped');

CREATE VIEW IF NOT EXISTS skips AS
SELECT experiment, dataset, method, NULL AS repeat, NULL AS fold, skipped AS message
FROM current_series WHERE skipped <> ''
UNION ALL
SELECT experiment, dataset, method, repeat, start, message
FROM current_results WHERE permuted = 0 AND status = 'skipped';

CREATE VIEW IF NOT EXISTS diagnostics AS
SELECT experiment, dataset, method, repeat, json_extract(d.value, '$[0]') AS fold, k.text AS key,
       coalesce(t.text, json_extract(d.value, '$[3]')) AS value
FROM current_results r
CROSS JOIN json_each(r.diagnostics) d
CROSS JOIN texts k ON k.id = json_extract(d.value, '$[1]')
LEFT JOIN texts t ON t.id = json_extract(d.value, '$[2]');

CREATE VIEW IF NOT EXISTS parameters AS
SELECT e.name AS experiment, m.name AS method, json_extract(p.value, '$.plugin') AS stage,
       json_extract(p.value, '$.name') AS parameter, json_extract(p.value, '$.value') AS value,
       json_extract(p.value, '$.stage') AS position, json_extract(p.value, '$.role') AS role
FROM experiments e
CROSS JOIN methods m ON m.plan = e.plan
CROSS JOIN json_each(m.parameters) p;

CREATE VIEW IF NOT EXISTS confusion AS
SELECT experiment, dataset, method, json_extract(classes, printf('$[%d]', truth)) AS truth,
       CASE WHEN predicted >= 0 THEN json_extract(classes, printf('$[%d]', predicted)) END AS predicted, count
FROM (SELECT experiment, dataset, method, classes, json_extract(c.value, '$[0]') AS truth,
             json_extract(c.value, '$[1]') AS predicted, sum(json_extract(c.value, '$[2]')) AS count
      FROM current_series s
      CROSS JOIN repeats r ON r.series = s.series AND r.repeat <= s.repeats
      CROSS JOIN json_each(r.confusion) c
      GROUP BY experiment, dataset, method, truth, predicted);

CREATE VIEW IF NOT EXISTS permutation_tests AS
SELECT e.name AS experiment, dataset, method, metric, permutations, observed, p, reason
FROM experiments e
CROSS JOIN planned_tests t ON t.plan = e.plan;

CREATE VIEW IF NOT EXISTS weights AS
SELECT experiment, s.dataset, method, repeat, fold, json_extract(classes, printf('$[%d]', w.class)) AS class,
       n.name AS feature, v.value * 1.0 AS weight
FROM current_series s
CROSS JOIN fold_weights w ON w.series = s.series AND w.repeat <= s.repeats
CROSS JOIN json_each(w.weights) v
CROSS JOIN feature_names n ON n.dataset = s.dataset_id AND n.number = CAST(v.key AS INTEGER)
WHERE v.value <> 0;

CREATE VIEW IF NOT EXISTS tuning_paths AS
SELECT experiment, dataset, method, repeat, json_extract(v.value, '$[0]') AS fold,
       json_extract(v.value, '$[1]') AS position, json_extract(v.value, '$[2]') * 1.0 AS value,
       json_extract(v.value, '$[3]') * 1.0 AS score, json_extract(v.value, '$[4]') * 1.0 AS features
FROM current_series s
CROSS JOIN fold_paths p ON p.series = s.series AND p.repeat <= s.repeats
CROSS JOIN json_each(p.points) v;

CREATE VIEW IF NOT EXISTS provenance AS
SELECT r.id AS run, experiment, started, seconds, state, computed, failed, reused, shard, threads, ranks, host,
       version, libraries, blas_kernel, seed, reuse, config_path, config_text, binaries,
       (SELECT json_group_object(name, data_hash) FROM datasets d WHERE d.plan = r.plan) AS data
FROM runs r
CROSS JOIN plans l ON l.id = r.plan;

CREATE VIEW IF NOT EXISTS notes AS
SELECT e.name AS experiment, d.name AS dataset, n.value AS note
FROM experiments e
CROSS JOIN datasets d ON d.plan = e.plan
CROSS JOIN json_each(d.notes) n
UNION ALL
SELECT e.name, d.name, n.value
FROM experiments e
CROSS JOIN datasets d ON d.plan = e.plan
CROSS JOIN json_each(d.cautions) n;
