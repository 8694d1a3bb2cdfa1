-- Format 1 of the results database. Columns marked JSON hold text, with 9e999 for infinity.
-- `number` is a position in the plan, from 0. Repeats, folds and permutations count from 1.

-- What was asked for: names, and the content keys that they stand for.

CREATE TABLE plans (
  id INTEGER PRIMARY KEY,
  fingerprint TEXT NOT NULL UNIQUE,  -- the digest and the provenance below
  digest TEXT NOT NULL,              -- equal for plans that ask for the same results
  experiment TEXT NOT NULL,
  config_path TEXT NOT NULL,
  config_text TEXT NOT NULL,
  seed INTEGER NOT NULL,
  reuse INTEGER NOT NULL,
  keeps_scores INTEGER NOT NULL,
  permutations INTEGER NOT NULL,
  fits INTEGER NOT NULL,
  metric_count INTEGER NOT NULL,
  binaries TEXT NOT NULL             -- JSON: {path: hash}
);

CREATE TABLE experiments (
  name TEXT PRIMARY KEY,
  plan INTEGER NOT NULL REFERENCES plans  -- the latest
);

CREATE TABLE metrics (
  plan INTEGER REFERENCES plans,
  number INTEGER,
  name TEXT NOT NULL,
  higher_is_better INTEGER NOT NULL,
  needs_scores INTEGER NOT NULL,
  ranks_rows INTEGER NOT NULL,
  two_classes_only INTEGER NOT NULL,
  parameters TEXT NOT NULL,  -- JSON: {name: value}
  PRIMARY KEY (plan, number)
) WITHOUT ROWID;

CREATE TABLE methods (
  plan INTEGER REFERENCES plans,
  number INTEGER,
  name TEXT NOT NULL,
  family TEXT NOT NULL,
  stages TEXT NOT NULL,      -- JSON: [plugin]
  parameters TEXT NOT NULL,  -- JSON: [{stage, plugin, name, value, role}]
  PRIMARY KEY (plan, number)
) WITHOUT ROWID;

CREATE TABLE datasets (
  id INTEGER PRIMARY KEY,
  plan INTEGER NOT NULL REFERENCES plans,
  name TEXT NOT NULL,
  family TEXT NOT NULL,
  grid_point TEXT NOT NULL,  -- JSON, as methods.parameters
  source TEXT NOT NULL,
  data_hash TEXT NOT NULL,
  splits_hash TEXT NOT NULL,
  row_count INTEGER NOT NULL,
  features INTEGER NOT NULL,
  classes TEXT NOT NULL,     -- JSON: [label]
  class_rows TEXT NOT NULL,  -- JSON: [count]
  scheme TEXT NOT NULL,
  validation TEXT NOT NULL,
  repeats INTEGER NOT NULL,
  folds INTEGER NOT NULL,    -- in each repeat
  train_rows REAL NOT NULL,
  test_rows REAL NOT NULL,
  notes TEXT NOT NULL,       -- JSON: [text]
  group_names TEXT NOT NULL, -- JSON: [name]
  UNIQUE (plan, name)
);

-- `size` folds of a repeat, or `size` permutations of all the repeats up to `repeat`.
CREATE TABLE batches (
  dataset INTEGER REFERENCES datasets,
  permuted INTEGER,
  repeat INTEGER,
  start INTEGER,
  size INTEGER,
  PRIMARY KEY (dataset, permuted, repeat, start, size)
) WITHOUT ROWID;

-- One method on one dataset, named by its content.
CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE
);

CREATE TABLE pairings (
  dataset INTEGER REFERENCES datasets,
  method INTEGER,         -- its number
  series INTEGER NOT NULL REFERENCES series,
  skipped TEXT NOT NULL,  -- why the dataset cannot meet this grid point, or ''
  PRIMARY KEY (dataset, method)
) WITHOUT ROWID;
CREATE INDEX pairings_by_series ON pairings (series);

-- What was computed.

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  uid TEXT NOT NULL UNIQUE,
  plan INTEGER NOT NULL REFERENCES plans,
  started TEXT NOT NULL,
  seconds REAL NOT NULL,
  state TEXT NOT NULL,
  computed INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  reused INTEGER NOT NULL,
  shard TEXT NOT NULL,
  threads INTEGER NOT NULL,
  ranks INTEGER NOT NULL,
  host TEXT NOT NULL,
  version TEXT NOT NULL,
  libraries TEXT NOT NULL,
  blas_kernel TEXT NOT NULL
);

-- A result that is done or skipped never changes. A failure gives way to any later result.
CREATE TABLE results (
  series INTEGER REFERENCES series,
  permuted INTEGER,
  repeat INTEGER,
  start INTEGER,
  size INTEGER,
  status TEXT NOT NULL,
  message TEXT NOT NULL,
  fit_seconds REAL NOT NULL,
  predict_seconds REAL NOT NULL,
  run INTEGER NOT NULL REFERENCES runs,
  predictions INTEGER REFERENCES predictions DEFERRABLE INITIALLY DEFERRED,
  measured TEXT NOT NULL,     -- JSON: for each fold or permutation, a value of each metric
  diagnostics TEXT NOT NULL,  -- JSON: [[fold, key, text, number]], where key and text are ids of texts
  PRIMARY KEY (series, permuted, repeat, start, size)
) WITHOUT ROWID;

CREATE TABLE predictions (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);

CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);

-- What SQL alone cannot work out. Each row is written with the result that completes it.

CREATE TABLE repeats (
  series INTEGER REFERENCES series,
  repeat INTEGER,
  pooled TEXT NOT NULL,     -- JSON: a value of each metric
  confusion TEXT NOT NULL,  -- JSON: [[truth, predicted, count]], where predicted is -1 if rejected
  PRIMARY KEY (series, repeat)
) WITHOUT ROWID;

CREATE TABLE summaries (
  series INTEGER REFERENCES series,
  repeats INTEGER,
  metric INTEGER,  -- its number in reported_metrics
  mean REAL,
  sd REAL,
  pooled REAL,
  PRIMARY KEY (series, repeats, metric)
) WITHOUT ROWID;

-- Steps towards the documented views. CROSS JOIN fixes the order of the loops.

CREATE VIEW reported_metrics AS
SELECT plan, number, name FROM metrics
UNION ALL SELECT id, metric_count, 'fit_seconds' FROM plans
UNION ALL SELECT id, metric_count + 1, 'predict_seconds' FROM plans;

CREATE VIEW current_series AS
SELECT e.name AS experiment, d.name AS dataset, m.name AS method, e.plan, d.id AS dataset_id,
       m.number AS method_number, p.series, p.skipped, d.repeats, d.folds, d.classes, l.metric_count,
       l.permutations
FROM experiments e
CROSS JOIN plans l ON l.id = e.plan
CROSS JOIN datasets d ON d.plan = e.plan
CROSS JOIN methods m ON m.plan = e.plan
CROSS JOIN pairings p ON p.dataset = d.id AND p.method = m.number;

CREATE VIEW current_results AS
SELECT s.experiment, s.dataset, s.method, s.plan, s.metric_count, r.*
FROM current_series s
CROSS JOIN batches b ON b.dataset = s.dataset_id
CROSS JOIN results r ON (r.series, r.permuted, r.repeat, r.start, r.size)
                      = (s.series, b.permuted, b.repeat, b.start, b.size);

-- The documented views.

CREATE VIEW fold_metrics AS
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

CREATE VIEW progress AS
SELECT experiment, dataset, method, repeats * folds AS planned,
       coalesce(sum(size * (status = 'done')), 0) AS done,
       coalesce(sum(size * (status NOT IN ('done', 'skipped'))), 0) AS failed,
       CASE skipped WHEN '' THEN coalesce(sum(size * (status = 'skipped')), 0) ELSE repeats * folds END
         AS skipped
FROM current_series s
LEFT JOIN results r ON r.series = s.series AND r.permuted = 0 AND r.repeat <= s.repeats
GROUP BY experiment, dataset, method;

CREATE VIEW summary AS
SELECT s.experiment, s.dataset, s.method, m.name AS metric, t.mean, t.sd, t.pooled, p.done AS folds, p.failed
FROM progress p
CROSS JOIN current_series s USING (experiment, dataset, method)
CROSS JOIN reported_metrics m ON m.plan = s.plan
LEFT JOIN summaries t ON (t.series, t.repeats, t.metric) = (s.series, s.repeats, m.number);

CREATE VIEW failures AS
SELECT experiment, dataset, method,
       CASE WHEN NOT permuted THEN repeat END AS repeat, CASE WHEN NOT permuted THEN start END AS fold, status,
       CASE WHEN permuted THEN printf('permutations %d to %d: ', start, start + size - 1)
            WHEN size > 1 THEN printf('folds %d to %d: ', start, start + size - 1)
            ELSE '' END || message AS message
FROM current_results
WHERE status NOT IN ('done', 'skipped');

CREATE VIEW skips AS
SELECT experiment, dataset, method, NULL AS repeat, NULL AS fold, skipped AS message
FROM current_series WHERE skipped <> ''
UNION ALL
SELECT experiment, dataset, method, repeat, start, message
FROM current_results WHERE permuted = 0 AND status = 'skipped';

CREATE VIEW diagnostics AS
SELECT experiment, dataset, method, repeat, json_extract(d.value, '$[0]') AS fold, k.text AS key,
       coalesce(t.text, json_extract(d.value, '$[3]')) AS value
FROM current_results r
CROSS JOIN json_each(r.diagnostics) d
CROSS JOIN texts k ON k.id = json_extract(d.value, '$[1]')
LEFT JOIN texts t ON t.id = json_extract(d.value, '$[2]');

CREATE VIEW parameters AS
SELECT e.name AS experiment, m.name AS method, json_extract(p.value, '$.plugin') AS stage,
       json_extract(p.value, '$.name') AS parameter, json_extract(p.value, '$.value') AS value,
       json_extract(p.value, '$.stage') AS position, json_extract(p.value, '$.role') AS role
FROM experiments e
CROSS JOIN methods m ON m.plan = e.plan
CROSS JOIN json_each(m.parameters) p;

CREATE VIEW confusion AS
SELECT experiment, dataset, method, json_extract(classes, printf('$[%d]', truth)) AS truth,
       CASE WHEN predicted >= 0 THEN json_extract(classes, printf('$[%d]', predicted)) END AS predicted, count
FROM (SELECT experiment, dataset, method, classes, json_extract(c.value, '$[0]') AS truth,
             json_extract(c.value, '$[1]') AS predicted, sum(json_extract(c.value, '$[2]')) AS count
      FROM current_series s
      CROSS JOIN repeats r ON r.series = s.series AND r.repeat <= s.repeats
      CROSS JOIN json_each(r.confusion) c
      GROUP BY experiment, dataset, method, truth, predicted);

-- p = (1 + permutations at least as good) / (1 + permutations). One on which the metric is undefined counts
-- as good, so that it cannot make p smaller.
CREATE VIEW permutation_tests AS
SELECT experiment, dataset, method, m.name AS metric, permutations, coalesce(t.mean, t.pooled) AS observed,
       (SELECT CASE WHEN count(*) = permutations AND coalesce(t.mean, t.pooled) IS NOT NULL THEN
                 (1 + total(coalesce(CASE WHEN m.higher_is_better
                                          THEN v.value >= coalesce(t.mean, t.pooled) - 1e-12
                                          ELSE v.value <= coalesce(t.mean, t.pooled) + 1e-12 END, 1)))
                 / (1 + permutations) END
        FROM batches b
        CROSS JOIN results r ON (r.series, r.permuted, r.repeat, r.start, r.size)
                              = (s.series, b.permuted, b.repeat, b.start, b.size)
        CROSS JOIN json_each(r.measured) v
        WHERE b.dataset = s.dataset_id AND b.permuted = 1 AND v.key % metric_count = m.number) AS p
FROM current_series s
CROSS JOIN metrics m ON m.plan = s.plan
LEFT JOIN summaries t ON (t.series, t.repeats, t.metric) = (s.series, s.repeats, m.number)
WHERE permutations > 0;

CREATE VIEW provenance AS
SELECT r.id AS run, experiment, started, seconds, state, computed, failed, reused, shard, threads, ranks, host,
       version, libraries, blas_kernel, seed, reuse, config_path, config_text, binaries,
       (SELECT json_group_object(name, data_hash) FROM datasets d WHERE d.plan = r.plan) AS data
FROM runs r
CROSS JOIN plans l ON l.id = r.plan;

CREATE VIEW notes AS
SELECT e.name AS experiment, d.name AS dataset, n.value AS note
FROM experiments e
CROSS JOIN datasets d ON d.plan = e.plan
CROSS JOIN json_each(d.notes) n;
