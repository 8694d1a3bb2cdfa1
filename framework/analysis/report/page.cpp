#include "analysis/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cleave {
namespace {

constexpr const char* page_style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 1120px; margin: 0 auto;
       padding: 24px 28px 60px; overflow-wrap: break-word }
h1 { font-size: 28px; margin: 0 }
h2 { font-size: 21px; margin: 36px 0 10px; padding-bottom: 4px; border-bottom: 1px solid #ccc }
h3 { font-size: 16px; margin: 22px 0 4px }
header p, figcaption, .notes { color: #555 }
header p { margin: 2px 0 8px }
nav a { color: #0072b2; margin-right: 18px; text-decoration: none }
.highlight { font-size: 18px; background: #eef6fb; border-left: 4px solid #0072b2; padding: 12px 18px }
li { margin: 3px 0 }
.table { overflow-x: auto; margin-top: 8px }
table { border-collapse: collapse; border-block: 2px solid #222; font-size: 14px;
        font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid #222 }
th, td { padding: 3px 12px; text-align: left; vertical-align: top }
tbody tr:nth-child(even) { background: #f6f7f8 }
.number { text-align: right }
td.number { white-space: nowrap }
.mark { position: relative }
.mark span { position: absolute }
.notes { font-size: 13px; list-style: none; padding: 0; margin: 6px 0 14px }
.figures { display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: flex-start }
.columns { columns: 2 420px; column-gap: 24px }
figure { margin: 0; padding: 8px 0; max-width: 100%; break-inside: avoid }
img { max-width: 100%; height: auto; display: block }
figcaption { font-size: 13px; padding: 0 12px }
details { margin: 10px 0 }
details[open] { margin-bottom: 24px }
summary { cursor: pointer; font-weight: 600 }
.panel > summary { background: #f0f2f4; padding: 7px 12px; font-size: 16px }
pre { background: #f6f7f8; padding: 12px; overflow-x: auto; font-size: 13px }
@media print { nav { display: none } }
)";

std::string html_element(std::string_view tag, std::string_view text, std::string_view attributes = {}) {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, attributes, escape_html(text));
}

std::string html_list(std::span<const std::string> items, std::string_view attributes) {
  if (items.empty()) return {};
  std::string html = fmt::format("<ul{}>\n", attributes);
  for (const std::string& item : items) html += html_element("li", item);
  return html + "</ul>\n";
}

// A mark hangs in the margin, so that the numbers stay in line.
std::string html_cell(const Cell& cell, int decimals) {
  const auto* estimate = std::get_if<Estimate>(&cell);
  if (estimate == nullptr) return escape_html(cell_text(cell, decimals));
  Estimate plain = *estimate;
  plain.mark = {};
  std::string html = cell_text(plain, decimals);
  if (estimate->best) html = "<b>" + html + "</b>";
  if (estimate->mark.empty()) return html;
  return fmt::format("{}<span class=\"mark\"><span>{}</span></span>", html, estimate->mark);
}

// As an image, a drawing is a document of its own: its ids cannot clash with another's.
std::string html_figure(const Figure& figure, std::string_view svg) {
  std::string address = "data:image/svg+xml,";
  for (const char c : svg) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n' || c == '\t') {
      address += ' ';
    } else if (byte >= 0x7F || std::string_view("%#\"&<").find(c) != std::string_view::npos) {
      address += fmt::format("%{:02X}", byte);
    } else {
      address += c;
    }
  }
  return fmt::format(
      "<figure style=\"width: {0}px\"><img width=\"{0}\" height=\"{1}\" alt=\"{2}\" "
      "src=\"{3}\">\n{4}</figure>\n",
      figure.plot.width, figure.plot.height, escape_html(figure.name), address,
      html_element("figcaption", figure.caption));
}

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle)
    : title_(title), header_(html_element("h1", title) + html_element("p", subtitle)) {}

void Page::notice(std::string_view text) { header_ += html_element("p", text, " class=\"highlight\""); }

void Page::section(std::string_view heading) {
  std::string id = escape_html(heading);
  std::replace(id.begin(), id.end(), ' ', '-');
  if (!contents_.empty()) parts_.back() += "</section>\n";
  contents_ += html_element("a", heading, fmt::format(" href=\"#{}\"", id));
  parts_.back() += fmt::format("<section id=\"{}\">\n{}", id, html_element("h2", heading));
}

void Page::heading(std::string_view text) { parts_.back() += html_element("h3", text); }

void Page::highlight(std::string_view text) {
  parts_.back() += html_element("p", text, " class=\"highlight\"");
}

void Page::paragraph(std::string_view text) { parts_.back() += html_element("p", text); }

void Page::list(std::span<const std::string> items) { parts_.back() += html_list(items, ""); }

void Page::code(std::string_view text) {
  parts_.back() += "<pre>";
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    parts_.back() += escape_html(line.substr(0, line.find_last_not_of('\r') + 1)) + '\n';
  }
  parts_.back() += "</pre>\n";
}

void Page::table(const TextTable& table) {
  if (!table.title.empty()) heading(table.title);
  std::string& html = parts_.back();
  html += "<div class=\"table\"><table>\n<thead><tr>";
  std::vector<std::string_view> attributes;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    attributes.emplace_back(is_numeric_column(table, column) ? " class=\"number\"" : "");
    html += html_element("th", table.header[column], attributes.back());
  }
  html += "</tr></thead>\n<tbody>\n";
  for (const auto& row : table.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += fmt::format("<td{}>{}</td>", attributes[column], html_cell(row[column], table.decimals));
    }
    html += "</tr>\n";
  }
  html += "</tbody></table></div>\n" + html_list(table.notes, " class=\"notes\"");
}

void Page::figures(Figures figures, bool in_columns) {
  parts_.back() += fmt::format("<div class=\"{}\">\n", in_columns ? "columns" : "figures");
  for (Figure& figure : figures) {
    figures_.push_back(std::move(figure));
    parts_.emplace_back();
  }
  parts_.back() += "</div>\n";
}

void Page::begin_folded(std::string_view summary, bool open) {
  parts_.back() += (open ? "<details open>" : "<details>") + html_element("summary", summary);
}

void Page::begin_panel(std::string_view summary, bool open) {
  parts_.back() +=
      fmt::format("<details class=\"panel\"{}>{}", open ? " open" : "", html_element("summary", summary));
}

void Page::end_folded() { parts_.back() += "</details>\n"; }

std::string Page::html(std::span<const std::string> drawings) const {
  std::string html = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
)";
  html += fmt::format("{}<style>{}</style>\n</head>\n<body>\n<header>{}<nav>{}</nav></header>\n",
                      html_element("title", title_), page_style, header_, contents_);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    html += parts_[i];
    if (i < drawings.size()) html += html_figure(figures_[i], drawings[i]);
  }
  return html + "</section>\n</body>\n</html>\n";
}

}  // namespace cleave
