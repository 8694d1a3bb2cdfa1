#pragma once

// What the plugin library `files` asks of the readers that it loads on first use.

#include <cleave/input.hpp>
#include <cleave/raw_table.hpp>

#include <map>
#include <string>
#include <vector>

namespace cleave::readers {

struct SheetRequest {
  std::string name{};                        // or its number from 1; empty to leave the choice open
  std::string preferred{};                   // taken if the choice is open and there is a sheet of this name
  DecimalMark decimal = DecimalMark::point;  // of numbers stored as text, and so of all
};

struct SheetText {
  std::string name;
  Input text;  // cells between commas, with row N of the sheet on line N
};

// The names of a MATLAB file's variables. Those left empty are chosen by their shapes, or not read.
struct MatlabRequest {
  std::string features{};
  std::string labels{};
  std::string groups{};
  std::string folds{};
  std::string times{};
  std::string weights{};
  std::string subsets{};
  bool seeks_labels = true;
  Value dialect{};  // the training file's, or null
};

struct StatisticsRequest {
  enum class Format { spss, stata };

  Format format = Format::spss;
  std::string encoding{};
  bool uses_value_labels = true;
  Value dialect{};  // the training file's, or null
};

// The files in a zip archive that have one of the given names, unpacked.
using ArchiveReader = std::map<std::string, Input> (*)(const Input&, const std::vector<std::string>&);
using SheetReader = SheetText (*)(const Input&, const SheetRequest&);
using MatlabReader = RawTable (*)(const Input&, const MatlabRequest&);
using StatisticsReader = RawTable (*)(const Input&, const StatisticsRequest&);

}  // namespace cleave::readers

extern "C" {
[[gnu::visibility("default")]] extern const cleave::readers::ArchiveReader cleave_archive_reader;
[[gnu::visibility("default")]] extern const cleave::readers::SheetReader cleave_xlsx_reader;
[[gnu::visibility("default")]] extern const cleave::readers::MatlabReader cleave_matlab_reader;
[[gnu::visibility("default")]] extern const cleave::readers::StatisticsReader cleave_statistics_reader;
}
