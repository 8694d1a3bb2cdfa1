-- Each method's mean rank by accuracy over the datasets where it is complete. 1 is best, and ties share.
SELECT experiment, method, round(avg(place + (tied - 1) / 2.0), 2) AS mean_rank, count(*) AS datasets
FROM (SELECT experiment, method,
             rank() OVER (PARTITION BY experiment, dataset ORDER BY round(mean, 12) DESC) AS place,
             count(*) OVER (PARTITION BY experiment, dataset, round(mean, 12)) AS tied
      FROM summary
      WHERE metric = 'accuracy' AND mean IS NOT NULL)
GROUP BY experiment, method
ORDER BY experiment, mean_rank, method;
