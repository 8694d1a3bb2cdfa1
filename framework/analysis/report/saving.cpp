#include "analysis/report/saving.hpp"

#include "output/files.hpp"

#include <fmt/core.h>

#include <set>

namespace cleave {
namespace {

std::vector<std::string> draw_figures(const Figures& figures, FigureFormat format) {
  std::vector<Plot> plots;
  plots.reserve(figures.size());
  for (const Figure& figure : figures) plots.push_back(figure.plot);
  return draw(plots, format);
}

}  // namespace

std::string save_page(Page& page, const std::filesystem::path& path) {
  std::vector<std::string> drawings;
  std::string problem;
  try {
    drawings = draw_figures(page.all_figures(), FigureFormat::svg);
  } catch (const GnuplotError& error) {
    problem = fmt::format("The report has its tables only: {}", error.what());
    page.notice(problem);
  }
  write_file(path, page.html(drawings));
  return problem;
}

void save_figures(const Figures& figures, const std::filesystem::path& folder, FigureFormat format) {
  const std::vector<std::string> drawings = draw_figures(figures, format);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError({folder.string()}, "cannot be made a folder: " + error.message());
  std::set<std::string> taken;
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const std::string stem = slug(shortened(figures[i].name, 80));
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
    write_file(folder / name.append(extension_of(format)), drawings[i]);
  }
}

}  // namespace cleave
