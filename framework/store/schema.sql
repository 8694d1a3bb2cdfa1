-- The tables of the results database, in format 2. Columns marked JSON hold text, with 9e999 for infinity.
-- `number` is a position in the plan, from 0. Repeats, folds and permutations count from 1.
-- This also runs after from_format_1.sql, to add what an upgraded file lacks.

-- What was asked for: names, and the content keys that they stand for.

CREATE TABLE IF NOT EXISTS plans (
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
  binaries TEXT NOT NULL,            -- JSON: {path: hash}
  keeps_weights INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS experiments (
  name TEXT PRIMARY KEY,
  plan INTEGER NOT NULL REFERENCES plans,  -- the latest
  config_file TEXT NOT NULL                -- where its config was when it was last run
);

CREATE TABLE IF NOT EXISTS metrics (
  plan INTEGER REFERENCES plans,
  number INTEGER,
  name TEXT NOT NULL,
  higher_is_better INTEGER NOT NULL,
  needs_scores INTEGER NOT NULL,
  ranks_rows INTEGER NOT NULL,
  two_classes_only INTEGER NOT NULL,
  parameters TEXT NOT NULL,  -- JSON: {name: value}
  needs_probabilities INTEGER NOT NULL,
  one_sided INTEGER NOT NULL,
  form TEXT NOT NULL,        -- 'share_correct', 'area_under_roc' or 'other'
  PRIMARY KEY (plan, number)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS methods (
  plan INTEGER REFERENCES plans,
  number INTEGER,
  name TEXT NOT NULL,
  family TEXT NOT NULL,
  stages TEXT NOT NULL,      -- JSON: [plugin]
  parameters TEXT NOT NULL,  -- JSON: [{stage, plugin, name, value, role}]
  PRIMARY KEY (plan, number)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS datasets (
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
  origin_hash TEXT NOT NULL, -- equal for datasets that were read from the same bytes
  evidence TEXT NOT NULL,    -- 'folds', 'rows' or 'none'
  ordered INTEGER NOT NULL,
  weighted INTEGER NOT NULL,
  costs TEXT NOT NULL,       -- JSON: [cost], by truth and then prediction; or []
  cautions TEXT NOT NULL,    -- JSON: [text]
  no_permutations TEXT NOT NULL,  -- why no permutation test can be made, or ''
  UNIQUE (plan, name)
);

-- Only for plans that keep weights.
CREATE TABLE IF NOT EXISTS feature_names (
  dataset INTEGER REFERENCES datasets,
  number INTEGER,
  name TEXT NOT NULL,
  PRIMARY KEY (dataset, number)
) WITHOUT ROWID;

-- `size` folds of a repeat, or `size` permutations of all the repeats up to `repeat`.
CREATE TABLE IF NOT EXISTS batches (
  dataset INTEGER REFERENCES datasets,
  permuted INTEGER,
  repeat INTEGER,
  start INTEGER,
  size INTEGER,
  PRIMARY KEY (dataset, permuted, repeat, start, size)
) WITHOUT ROWID;

-- One method on one dataset, named by its content.
CREATE TABLE IF NOT EXISTS series (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  fit_key TEXT NOT NULL  -- equal for series that differ only in their metrics and in keeping scores
);
CREATE INDEX IF NOT EXISTS series_by_fit_key ON series (fit_key);

CREATE TABLE IF NOT EXISTS pairings (
  dataset INTEGER REFERENCES datasets,
  method INTEGER,         -- its number
  series INTEGER NOT NULL REFERENCES series,
  skipped TEXT NOT NULL,  -- why the dataset cannot meet this grid point, or ''
  tuned_for TEXT NOT NULL,  -- the metric that its tuning optimises, or ''
  PRIMARY KEY (dataset, method)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS pairings_by_series ON pairings (series);

-- What was computed.

CREATE TABLE IF NOT EXISTS runs (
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
CREATE TABLE IF NOT EXISTS results (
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

CREATE TABLE IF NOT EXISTS predictions (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);

-- One linear function of a fold's model.
CREATE TABLE IF NOT EXISTS fold_weights (
  series INTEGER REFERENCES series,
  repeat INTEGER,
  fold INTEGER,
  number INTEGER,         -- among the functions of its result
  class INTEGER NOT NULL,
  weights TEXT NOT NULL,  -- JSON: [weight] for each feature or, where most are 0, {feature's number: weight}
  PRIMARY KEY (series, repeat, fold, number)
);

-- How the candidates did in the tuning of a result's folds.
CREATE TABLE IF NOT EXISTS fold_paths (
  series INTEGER REFERENCES series,
  repeat INTEGER,
  start INTEGER,
  points TEXT NOT NULL,  -- JSON: [[fold, position, value, score, features]]
  PRIMARY KEY (series, repeat, start)
);

CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);

-- What SQL alone cannot work out. Each row is written with the result that completes it.

CREATE TABLE IF NOT EXISTS repeats (
  series INTEGER REFERENCES series,
  repeat INTEGER,
  pooled TEXT NOT NULL,     -- JSON: a value of each metric
  confusion TEXT NOT NULL,  -- JSON: [[truth, predicted, weight]], where predicted is -1 if rejected
  PRIMARY KEY (series, repeat)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS summaries (
  series INTEGER REFERENCES series,
  repeats INTEGER,
  metric INTEGER,  -- its number in reported_metrics
  mean REAL,
  sd REAL,
  pooled REAL,
  overall REAL,  -- the one of mean and pooled that stands for all the folds
  PRIMARY KEY (series, repeats, metric)
) WITHOUT ROWID;
