#pragma once

#include "analysis/report/figures.hpp"
#include "output/text_table.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cleave {

// A self-contained HTML page with no script. Every text that it is given is escaped.
class Page {
 public:
  Page(std::string_view title, std::string_view subtitle);

  void notice(std::string_view text);      // under the title
  void section(std::string_view heading);  // listed at the top
  void heading(std::string_view text);
  void highlight(std::string_view text);
  void paragraph(std::string_view text);
  void list(std::span<const std::string> items);
  void code(std::string_view text);
  void table(const TextTable& table);
  void figures(Figures figures, bool in_columns = false);  // else side by side, as far as they fit

  // What comes before end_folded can be folded away under the summary. A panel's stands out more.
  void begin_folded(std::string_view summary, bool open);
  void begin_panel(std::string_view summary, bool open);
  void end_folded();

  const Figures& all_figures() const { return figures_; }

  // With each figure's SVG, or with none.
  std::string html(std::span<const std::string> drawings) const;

 private:
  std::string title_;
  std::string header_;
  std::string contents_;
  Figures figures_;
  std::vector<std::string> parts_{1};  // the body, cut where each figure stands
};

}  // namespace cleave
