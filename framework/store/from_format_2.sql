-- Turns format 2 into format 3, changing no stored value. views.sql runs after it.

DROP VIEW IF EXISTS planned_tests;

ALTER TABLE summaries ADD overall REAL;
UPDATE summaries SET overall = coalesce(mean, pooled);
