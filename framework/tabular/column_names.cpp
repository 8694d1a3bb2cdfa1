#include "tabular/column_names.hpp"

#include <cleave/cells.hpp>

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace cleave::tabular {
namespace {

// Each list has a blank on both sides of every word.
constexpr std::string_view id_words = " id ids uid uuid guid identifier ident pid sid eid mrn seqn rid ";
constexpr std::string_view numbering_words = " no nr num number code key index idx name ref serial barcode ";
// Those whose bare name, as a column's, says who a row is about.
constexpr std::string_view subject_nouns =
    " subject subj usubj sbj participant patient person individual respondent volunteer speaker talker "
    "user donor proband student pupil customer client writer author signer listener mouse rat "
    "sujet sujeto paciente paziente participante teilnehmer versuchsperson ";
// Those that have several rows, but whose bare name may be a category or a count.
constexpr std::string_view owner_nouns =
    " pat pt pp ppt sub cust emp child infant baby mother family household animal dog cow pig bird fish "
    "monkey player athlete employee worker member driver rater annotator patron passenger account ";
// Those that usually are one row.
constexpr std::string_view item_nouns =
    " row record sample specimen case obs observation instance example entry order invoice ticket "
    "transaction encounter admission accession image slide recording file ";

bool is_among(std::string_view words, std::string_view word) {
  for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    if (words[at - 1] == ' ' && words[at + word.size()] == ' ') return true;
  }
  return false;
}

bool is_marker(std::string_view word) { return is_among(id_words, word) || is_among(numbering_words, word); }

bool is_noun(std::string_view word) {
  return is_among(subject_nouns, word) || is_among(owner_nouns, word) || is_among(item_nouns, word);
}

// In lower case. Digits stay with their letters, since NO2 and ID3 are a gas and a gene.
std::vector<std::string> name_words(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  for (const unsigned char c : name) {
    if (is_letter(c)) {
      if (!is_letter(before) || (std::isupper(c) != 0 && std::islower(before) != 0)) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(c));
    }
    before = c;
  }
  return words;
}

// A name such as "trial_patient_id": what it is about, and how that is marked.
struct NameParts {
  std::vector<std::string> stem;
  bool marked = false;  // by "id", "no" or the like
  bool by_id = false;

  explicit NameParts(std::string_view name) : stem(name_words(name)) {
    // Merging tables gives names such as id.1 and id_x.
    if (stem.size() > 1 && is_among(id_words, stem[stem.size() - 2]) &&
        (is_among(" x y ", stem.back()) || std::isdigit(stem.back().front() & 0xff) != 0))
      stem.pop_back();
    split_glued_marker();
    for (; !stem.empty() && is_marker(stem.back()); stem.pop_back()) {
      marked = true;
      by_id = by_id || is_among(id_words, stem.back());
    }
    if (stem.empty() || stem.front() != "id") return;
    stem.erase(stem.begin());
    marked = by_id = true;
  }

  bool is_about(std::string_view nouns) const { return !stem.empty() && is_among(nouns, stem.back()); }

  // Only after a known noun, or lipid would be an id.
  void split_glued_marker() {
    if (stem.empty()) return;
    const std::string word = stem.back();
    for (const std::string_view marker :
         {"id", "no", "nr", "num", "number", "code", "key", "name", "names"}) {
      const std::string noun = word.ends_with(marker) ? word.substr(0, word.size() - marker.size()) : "";
      if (noun.empty() || !is_noun(noun)) continue;
      stem.back() = noun;
      stem.emplace_back(marker == "names" ? "name" : marker);
      return;
    }
  }
};

}  // namespace

bool is_identifier_name(std::string_view name) {
  // What R and pandas call a column of row names.
  if (name.starts_with("...") || name.starts_with("__index_level") || name == "level_0" || name == "#")
    return true;
  if (name.empty() || name == "NO") return false;  // NO is nitric oxide
  const NameParts parts(name);
  if (parts.by_id || parts.stem.empty()) return parts.marked;
  return is_noun(parts.stem.back()) && (parts.marked || parts.stem.size() == 1);
}

bool is_subject_name(std::string_view name) {
  const NameParts parts(name);
  if (parts.stem.empty() || parts.is_about(item_nouns)) return parts.by_id;
  if (parts.is_about(owner_nouns)) return parts.marked;
  return parts.is_about(subject_nouns) && (parts.marked || parts.stem.size() == 1);
}

bool is_label_name(std::string_view name) {
  const std::string lower = folded(name);
  return lower == "class" || lower == "label" || lower == "target";
}

bool is_date_name(std::string_view name) {
  if (name.find_first_of("tT") == std::string_view::npos) return false;
  const std::vector<std::string> words = name_words(name);
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    const std::string letters = word.substr(0, word.find_first_of("0123456789"));
    return letters == "date" || letters == "datetime" || letters == "timestamp";
  });
}

}  // namespace cleave::tabular
