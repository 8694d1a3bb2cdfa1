#include "package.hpp"

#include <cleave/errors.hpp>
#include <cleave/unpack.hpp>

#include <expat.h>

#include <algorithm>
#include <exception>
#include <filesystem>

namespace cleave::readers {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

// Passes expat's events on. An exception may not cross a C library, so it is kept and thrown afterwards.
class XmlParser {
 public:
  explicit XmlParser(XmlHandler& handler) : handler_(handler) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_characters);
    // No workbook has a document type, whose entities could grow without bound.
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      static_cast<XmlParser*>(self)->stop();
    });
  }

  // Whether the text is well formed so far. The last piece is empty.
  bool parse(std::string_view piece) {
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0);
    if (error_) std::rethrow_exception(error_);
    return status == XML_STATUS_OK;
  }

 private:
  void stop() { XML_StopParser(parser_.get(), XML_FALSE); }

  template <class Event>
  static void guarded(void* self, Event event) {
    auto& parser = *static_cast<XmlParser*>(self);
    try {
      if (!parser.error_) event(parser);
    } catch (...) {
      parser.error_ = std::current_exception();
      parser.stop();
    }
  }

  static void on_open(void* self, const char* name, const char** attributes) {
    guarded(self, [&](XmlParser& parser) {
      constexpr int most_depth = 200;
      if (++parser.depth_ > most_depth) parser.stop();
      parser.handler_.open({local_name(name), attributes});
    });
  }

  static void on_close(void* self, const char* name) {
    guarded(self, [&](XmlParser& parser) {
      --parser.depth_;
      parser.handler_.close(local_name(name));
    });
  }

  static void on_characters(void* self, const char* piece, int size) {
    guarded(self, [&](XmlParser& parser) {
      parser.handler_.characters({piece, static_cast<std::size_t>(size)});
    });
  }

  XmlHandler& handler_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  int depth_ = 0;
  std::exception_ptr error_;
};

struct LinkList : XmlHandler {
  std::filesystem::path folder;
  std::vector<PartLink> links;

  void open(const XmlElement& element) override {
    if (element.name != "Relationship") return;
    const std::string_view type = element["Type"];
    links.push_back({std::string(element["Id"]), std::string(type.substr(type.rfind('/') + 1)),
                     (folder / element["Target"]).lexically_normal().relative_path()});
  }
};

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return pair[1];
  }
  return {};
}

Package::Package(const Input& input)
    : file_(input.file), limit_(unpack_limit(input.bytes.size())), archive_(open_zip(input.bytes)) {
  if (!archive_) refuse_damage();
}

void Package::read(const std::string& part, XmlHandler& handler) {
  zip_stat_t status;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0) refuse_damage();
  check_size(status.size);
  check_size(unpacked_ += status.size);
  const ZipMember stream(zip_fopen_index(archive_.get(), status.index, 0), zip_fclose);
  if (!stream) refuse_damage();
  XmlParser parser(handler);
  std::string piece(std::min<std::size_t>(status.size + 1, std::size_t{4} << 20U), 0);
  for (std::size_t left = status.size, size = 1; size > 0; left -= size) {
    // An error is -1, and so is more than is left, as are bytes past the declared size.
    size = static_cast<std::size_t>(zip_fread(stream.get(), piece.data(), piece.size()));
    if (size > left || !parser.parse({piece.data(), size})) refuse_damage();
  }
}

std::vector<PartLink> Package::links_of(const std::string& part) {
  const std::filesystem::path path(part);
  LinkList list;
  list.folder = path.parent_path();
  const std::string links = list.folder / "_rels" / (path.filename().string() + ".rels");
  if (zip_name_locate(archive_.get(), links.c_str(), ZIP_FL_NOCASE) >= 0) read(links, list);
  return std::move(list.links);
}

void Package::check_size(std::size_t bytes) const {
  if (bytes <= limit_) return;
  refuse_unpacked_size(file_, limit_,
                       "delete any cells that lie far from the table, or save the sheet as CSV");
}

void Package::refuse_damage() const {
  throw InputError({file_}, "the workbook is damaged or cut short",
                   "copy it again, or open and save it in a spreadsheet program");
}

}  // namespace cleave::readers
