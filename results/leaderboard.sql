-- The methods on each dataset, best first.
SELECT experiment, dataset, method, round(mean, 4) AS accuracy, round(sd, 4) AS sd, folds, failed
FROM summary
WHERE metric = 'accuracy'
ORDER BY experiment, dataset, mean DESC, method;
