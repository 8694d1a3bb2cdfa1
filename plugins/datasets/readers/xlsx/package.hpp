#pragma once

// A workbook is a zip archive of XML files, which are called its parts.

#include "zip_archive.hpp"

#include <cleave/input.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cleave::readers {

// Names come without their namespace's prefix.
struct XmlElement {
  std::string_view name;
  const char** attributes;

  std::string_view operator[](std::string_view attribute) const;  // empty if it is not there
  bool is_set(std::string_view attribute) const {
    return (*this)[attribute] == "1" || (*this)[attribute] == "true";
  }
};

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  virtual void open(const XmlElement& element) = 0;
  virtual void close(std::string_view /*name*/) {}
  virtual void characters(std::string_view /*piece*/) {}
};

struct PartLink {
  std::string id;
  std::string kind;  // such as "worksheet"
  std::string part;
};

class Package {
 public:
  explicit Package(const Input& input);

  const std::string& file() const { return file_; }

  void read(const std::string& part, XmlHandler& handler);
  // The parts that one refers to. The package's own links are those of "".
  std::vector<PartLink> links_of(const std::string& part);

  // Refuses a size past the limit on what the file may unpack to.
  void check_size(std::size_t bytes) const;
  [[noreturn]] void refuse_damage() const;

 private:
  std::string file_;
  std::size_t limit_;
  std::size_t unpacked_ = 0;
  ZipArchive archive_;
};

}  // namespace cleave::readers
