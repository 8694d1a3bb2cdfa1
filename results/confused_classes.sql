-- The twenty commonest mistakes. `predicted` is NULL for rejected rows.
SELECT experiment, dataset, method, truth, predicted, count
FROM confusion
WHERE predicted IS NOT truth
ORDER BY count DESC
LIMIT 20;
