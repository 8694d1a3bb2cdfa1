# The experiment in results.db, a database of format 2. Every later version must read that file as it is.
datasets: {d: {synthetic: {rows: 12}}}
methods: {m: fisher}
validation: leave_one_out
metrics: [accuracy, macro_recall]
permutations: 9
