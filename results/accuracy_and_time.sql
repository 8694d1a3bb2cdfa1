-- What each method's accuracy costs, in milliseconds for one fold.
SELECT experiment, dataset, method,
       round(max(CASE metric WHEN 'accuracy' THEN mean END), 4) AS accuracy,
       round(1000 * max(CASE metric WHEN 'fit_seconds' THEN mean END), 3) AS fit_ms,
       round(1000 * max(CASE metric WHEN 'predict_seconds' THEN mean END), 3) AS predict_ms
FROM summary
GROUP BY experiment, dataset, method
ORDER BY experiment, dataset, fit_ms;
