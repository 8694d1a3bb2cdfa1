#include "cli/command.hpp"
#include "modelling/commands.hpp"

#include <cleave/errors.hpp>

#include <iostream>

namespace cleave {
namespace {

class ExplainCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("MODEL", &model_, "A file that `cleave fit` saved");
    arguments.optional("--format", &format_,
                       "table (the default), markdown, latex, csv, json, or sql for a query that predicts");
    arguments.optional("--id", &id_, "With --format sql: a column that the query carries through");
    arguments.plugin_folders(&folders_);
  }

  ExitStatus run() override {
    if (format_ == "sql") {
      print_query(model_, Registry::standard(folders_), id_, std::cout);
      return ExitStatus::done;
    }
    if (!id_.empty()) throw InputError("--id needs --format sql");
    print_explanation(model_, Registry::standard(folders_), table_format(), std::cout);
    return ExitStatus::done;
  }

 private:
  TableFormat table_format() const {
    if (format_ == "table") return TableFormat::table;
    if (format_ == "markdown") return TableFormat::markdown;
    if (format_ == "latex") return TableFormat::latex;
    if (format_ == "csv") return TableFormat::csv;
    if (format_ == "json") return TableFormat::json;
    throw InputError("--format takes table, markdown, latex, csv, json or sql, not '" + format_ + "'");
  }

  std::filesystem::path model_;
  std::string format_ = "table";
  std::string id_;
  std::vector<std::filesystem::path> folders_;
};

const bool has_explain =
    add_command<ExplainCommand>("explain", "Shows a saved model's functions in your own columns and units");

}  // namespace
}  // namespace cleave
