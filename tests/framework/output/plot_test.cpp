#include "output/gnuplot.hpp"
#include "support/scratch.hpp"

#include <catch2/catch.hpp>

namespace cleave {
namespace {

Plot plot_saying(const std::string& text) {
  Plot plot;
  plot.title = plot.x.label = text;
  plot.y.ticks = {{0.5, text}};
  plot.regions({{0, 0}, {1, 1}}, 2, std::vector<Colour>{palette(0), palette(1), palette(2), palette(2)});
  plot.points(std::vector<PlotPoint>{{0, 0}, {1, 1}}, {.legend = text});
  plot.labels(std::vector<PlotLabel>{{{0.5, 0.5}, text}}, Plot::Align::center);
  return plot;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_CASE("users' text is drawn as it is, in each place that takes text") {
  const std::vector<std::pair<std::string, std::string>> texts = {{"</script>", "&lt;/script>"},
                                                                  {"50% & up %s", "50% &amp; up %s"},
                                                                  {"`date`", "`date`"},
                                                                  {"a_b^c @d", "a_b^c @d"},
                                                                  {"第一类", "第一类"},
                                                                  {"END", "END"},
                                                                  {"a\" b", "a\" b"},
                                                                  {R"("\101")", R"("\101")"},
                                                                  {"'a\"\nEND", "'a\"\\nEND"}};
  std::vector<Plot> plots;
  plots.reserve(texts.size());
  for (const auto& text : texts) plots.push_back(plot_saying(text.first));
  const std::vector<std::string> files = draw(plots, FigureFormat::svg);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    INFO(texts[i].first);
    CHECK(occurrences(files[i], "<text>" + texts[i].second + "</text>") == 5);
  }
}

TEST_CASE("an axis far from 0 keeps its range, and its ticks differ") {
  Plot plot;
  plot.points(std::vector<PlotPoint>{{1.7e9, 1e9 + 0.01}, {1.7e9 + 100, 1e9 + 0.05}}, {});
  if (GENERATE(false, true)) plot.x.range = {1.7e9 - 5, 1.7e9 + 105};
  const std::string svg = draw({&plot, 1}, FigureFormat::svg).front();
  for (const std::string tick : {"1700000000", "1700000050", "1700000100", "1000000000.03"})
    CHECK(occurrences(svg, '>' + tick + '<') == 1);
}

TEST_CASE("an empty range is widened") {
  Plot plot;
  plot.points(std::vector<PlotPoint>{{1e9, 0.3}, {1e9, 0.1 + 0.2}}, {});
  plot.x.range = {1e9, 1e9};
  CHECK(occurrences(draw({&plot, 1}, FigureFormat::svg).front(), ">0.3<") == 1);
}

TEST_CASE("a figure is drawn as PDF, and backquotes run nothing") {
  const testing::Scratch scratch;
  const Plot plot = plot_saying("`touch " + (scratch / "ran").string() + '`');
  CHECK_THAT(draw({&plot, 1}, figure_format(".PDF")).front(), Catch::StartsWith("%PDF"));
  CHECK_FALSE(std::filesystem::exists(scratch / "ran"));
  CHECK_THROWS_WITH(figure_format("png"), Catch::Contains("svg or pdf"));
}

}  // namespace
}  // namespace cleave
