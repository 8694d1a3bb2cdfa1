-- The features with the largest mean standardised weight, and how often each was used. Needs `keep_weights: true`.
SELECT experiment, dataset, method, class, feature, total(weight) / done AS mean_weight,
       count(*) * 1.0 / done AS selected
FROM weights JOIN progress USING (experiment, dataset, method)
GROUP BY experiment, dataset, method, class, feature
ORDER BY abs(mean_weight) DESC
LIMIT 20;
