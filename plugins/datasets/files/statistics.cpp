#include "formats.hpp"
#include "lazy_reader.hpp"
#include "readers.hpp"

#include <cleave/dataset.hpp>

namespace cleave::files {
namespace {

using Package = readers::StatisticsRequest::Format;

template <Package package>
class StatisticsDataset : public FileDataset {
 public:
  explicit StatisticsDataset(Parameters& parameters)
      : FileDataset(parameters),
        request_{package,
                 text_parameter(parameters, "encoding",
                                "The text's encoding; by default the one that the file declares"),
                 parameters.flag("value_labels", true,
                                 "Reads a variable whose values all have labels as text, not as its codes")} {
  }

  RawTable read_file(const std::filesystem::path& path) const override { return read_file_like(path, {}); }

  RawTable read_file_like(const std::filesystem::path& path, const Precedent& training) const override {
    const Input input = read_input(path);
    refuse_other_format(input, package == Package::spss ? "sav" : "dta");
    readers::StatisticsRequest request = request_;
    request.dialect = training.dialect;
    return lazy_reader<readers::StatisticsReader>("statistics")(input, request);
  }

 private:
  readers::StatisticsRequest request_;
};

}  // namespace

void add_statistics(Registrar& registry) {
  registry.add<StatisticsDataset<Package::spss>>("sav", "An SPSS file", {.extensions = {".sav", ".zsav"}});
  registry.add<StatisticsDataset<Package::stata>>("dta", "A Stata file", {.extensions = {".dta"}});
}

}  // namespace cleave::files
