-- How often nested tuning chose each value.
SELECT experiment, dataset, method, substr(key, length('tuned.') + 1) AS parameter, value, count(*) AS folds
FROM diagnostics
WHERE key LIKE 'tuned.%'
GROUP BY experiment, dataset, method, key, value
ORDER BY experiment, dataset, method, key, folds DESC;
