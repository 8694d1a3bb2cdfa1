#pragma once

// All that a plugin needs.

#include <cleave/classifier.hpp>
#include <cleave/covariance.hpp>
#include <cleave/dataset.hpp>
#include <cleave/entry.hpp>
#include <cleave/errors.hpp>
#include <cleave/metric.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>
#include <cleave/splits.hpp>
