-- Turns format 1 into format 2, changing no stored value. from_format_2.sql runs after it.

DROP VIEW IF EXISTS current_series;
DROP VIEW IF EXISTS permutation_tests;
DROP VIEW IF EXISTS notes;

ALTER TABLE plans ADD keeps_weights INTEGER NOT NULL DEFAULT 0;
ALTER TABLE experiments ADD config_file TEXT NOT NULL DEFAULT '';
ALTER TABLE metrics ADD needs_probabilities INTEGER NOT NULL DEFAULT 0;
ALTER TABLE metrics ADD one_sided INTEGER NOT NULL DEFAULT 0;
ALTER TABLE metrics ADD form TEXT NOT NULL DEFAULT 'other';
ALTER TABLE datasets ADD origin_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE datasets ADD evidence TEXT NOT NULL DEFAULT 'folds';
ALTER TABLE datasets ADD ordered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE datasets ADD weighted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE datasets ADD costs TEXT NOT NULL DEFAULT '[]';
ALTER TABLE datasets ADD cautions TEXT NOT NULL DEFAULT '[]';
ALTER TABLE datasets ADD no_permutations TEXT NOT NULL DEFAULT '';
ALTER TABLE series ADD fit_key TEXT NOT NULL DEFAULT '';
ALTER TABLE pairings ADD tuned_for TEXT NOT NULL DEFAULT '';

UPDATE experiments SET config_file = coalesce((SELECT config_path FROM plans WHERE id = plan), '');
UPDATE metrics SET form = 'share_correct' WHERE name = 'accuracy';
UPDATE metrics SET form = 'area_under_roc' WHERE name = 'roc_auc';
UPDATE series SET fit_key = key;
UPDATE datasets SET evidence = 'rows' WHERE scheme = 'leave_one_out';
UPDATE datasets SET evidence = 'none' WHERE scheme = 'resubstitution';

-- Datasets have one origin if equal data or the same file links them. A source without a dot or a slash is
-- the name of a plugin that generates its data.
WITH RECURSIVE
  files AS (SELECT DISTINCT plan, source, data_hash FROM datasets WHERE source GLOB '*[./]*'),
  linked(plan, data_hash, other) AS (
    SELECT plan, data_hash, data_hash FROM datasets
    UNION
    SELECT l.plan, l.data_hash, b.data_hash
    FROM linked l
    JOIN files a ON (a.plan, a.data_hash) = (l.plan, l.other)
    JOIN files b ON (b.plan, b.source) = (a.plan, a.source))
UPDATE datasets SET origin_hash = first.hash
FROM (SELECT plan, data_hash, min(other) AS hash FROM linked GROUP BY plan, data_hash) first
WHERE (first.plan, first.data_hash) = (datasets.plan, datasets.data_hash);
