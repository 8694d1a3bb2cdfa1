# Small problems that can be worked by hand. To follow one step by step, and to see its answer:
#   cleave fit configs/textbook.yaml --dataset square --method perceptron -o model.json --trace steps.csv
#   cleave explain model.json
name: textbook

datasets:
  square:  # the perceptron ends at g = 2 x1 - 1
    inline:
      columns: [x1, x2, class]
      rows: [[0, 0, 1], [0, 1, 1], [1, 0, 2], [1, 1, 2]]
  three_points:  # the linear machine ends at -2 x2, 2 x1 - 2 and -2 x1 - 2, after 4 corrections
    inline:
      columns: [x1, x2, class]
      rows: [[0, 0, 1], [1, 1, 2], [-1, 1, 3]]
  xor:  # no line separates it, but the product x1 x2 does
    inline:
      columns: [x1, x2, class]
      rows: [[0, 0, 1], [1, 1, 1], [0, 1, 2], [1, 0, 2]]

methods:
  perceptron: {perceptron: {shuffle: false}}
  perceptron_started: {perceptron: {shuffle: false, initial: [-1, -1, -1]}}  # on square, g = 3 x1 - 1
  linear_machine: {linear_machine: {shuffle: false}}
  mse: mse
  ho_kashyap: ho_kashyap
  ho_kashyap_quadratic: [{polynomial: {degree: 2}}, ho_kashyap]

validation: resubstitution
metrics: [accuracy]
