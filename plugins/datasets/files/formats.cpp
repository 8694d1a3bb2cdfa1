#include "formats.hpp"

#include <cleave/cells.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace cleave::files {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view signature;
  std::string_view name;
  std::string_view remedy;  // if no plugin reads it
  std::string_view plugin{};
  std::size_t offset = 0;
};

constexpr std::string_view save_sheet = "save it as .xlsx or CSV from the spreadsheet program";
constexpr std::string_view unpack_first = "unpack it first; only gzip and bzip2 files are read as they are";
constexpr std::string_view save_from_r = "load it in R and save the table with write.csv";

constexpr std::array signatures{
    Format{"\x93NUMPY", "a NumPy array", "", "npy"},
    Format{"\xd0\xcf\x11\xe0", "an old (.xls) or password-protected Excel workbook", save_sheet},
    Format{"PK\3\4", "a zip archive", unpack_first},
    Format{"PAR1\x15", "a Parquet file", "", "parquet"},
    Format{"ARROW1\0"sv, "an Arrow or Feather file", "", "feather"},
    Format{"\x89HDF", "an HDF5 file", "read its arrays with h5py and save each with numpy.save"},
    Format{"MATLAB 5.0 MAT", "a MATLAB file", "", "mat"},
    Format{"MATLAB 7.3 MAT", "a MATLAB file", "", "mat"},
    Format{"SQLite format 3", "an SQLite database",
           "export the table: sqlite3 -csv -header FILE 'SELECT * FROM t' > data.csv"},
    Format{"RDX2\n", "an R data file", save_from_r},
    Format{"RDX3\n", "an R data file", save_from_r},
    Format{"X\n\0\0\0"sv, "an R data file", save_from_r},
    Format{"$FL2@", "an SPSS file", "", "sav"},
    Format{"$FL3@", "an SPSS file", "", "sav"},
    Format{"<stata_dta>", "a Stata file", "", "dta"},
    Format{"\xc2\xea\x81\x60", "a SAS file", "export it as CSV from SAS, or with pandas.read_sas", "", 12},
    Format{"%PDF-", "a PDF document", "get the table as CSV from its source"},
    Format{"\xfd"
           "7zXZ",
           "compressed with xz", unpack_first},
    Format{"\x28\xb5\x2f\xfd", "compressed with Zstandard", unpack_first},
    Format{"\x1f\x9d", "compressed with Unix compress (.Z)", unpack_first},
    Format{"\x1f\x8b", "cut short, or compressed twice", "download it again, or unpack it once"},
    Format{"7z\xbc\xaf", "a 7-Zip archive", unpack_first},
    Format{"Rar!\x1a", "a RAR archive", unpack_first},
    Format{"ustar\0"sv, "a tar archive", "unpack it first with `tar xf`", "", 257},
    Format{"ustar  \0"sv, "a tar archive", "unpack it first with `tar xf`", "", 257},
    Format{"\x89PNG", "an image",
           "put the images in a folder for each class, and name the folder that holds those"},
    Format{"\xff\xd8\xff", "an image",
           "put the images in a folder for each class, and name the folder that holds those"},
    Format{"version https://git-lfs", "a Git LFS pointer, not the data",
           "fetch the data with `git lfs pull`"},
};

std::optional<Format> binary_format(std::string_view bytes) {
  const auto holds = [&](std::string_view part) {
    return bytes.substr(0, 4096).find(part) != std::string_view::npos;
  };
  if (bytes.starts_with("PK\3\4")) {
    if (holds("[Content_Types].xml") || holds("xl/") || holds("docProps/") || holds("_rels/"))
      return Format{"", "an Excel workbook (.xlsx)", "", "xlsx"};
    if (holds("opendocument.spreadsheet")) return Format{"", "an OpenDocument workbook (.ods)", save_sheet};
    if (holds(".npy")) return Format{"", "a zip archive of NumPy arrays (.npz)", "", "npz"};
  }
  if (bytes.size() > 4 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
    return Format{"", "a Python pickle",
                  "if you trust it, load it in Python and save it with to_csv or numpy.save"};
  }
  if (bytes.size() > 8 && bytes.starts_with("\0\0"sv) && bytes[2] >= 8 && bytes[2] <= 14 && bytes[3] >= 1) {
    return Format{"", "an IDX array", "", "idx"};
  }
  for (const Format& format : signatures) {
    if (bytes.size() > format.offset && bytes.substr(format.offset).starts_with(format.signature))
      return format;
  }
  return std::nullopt;
}

// A label, then only INDEX:VALUE pairs, of which there are two or more.
bool is_libsvm_line(std::string_view line) {
  line = line.substr(0, line.find('#'));
  std::size_t pairs = 0;
  for (std::size_t blank = line.find_first_of(" \t"); blank != std::string_view::npos;
       blank = line.find_first_of(" \t")) {
    line = trimmed(line.substr(blank));
    const std::string_view token = line.substr(0, line.find_first_of(" \t"));
    const std::size_t colon = token.find_first_not_of("0123456789");
    const bool pair =
        colon > 0 && colon < token.size() && token[colon] == ':' && parse_number(token.substr(colon + 1));
    if (pair) ++pairs;
    if (!pair && !line.empty() && !token.starts_with("qid:")) return pairs >= 4;
  }
  return pairs >= 2;
}

std::optional<Format> text_format(std::string_view text) {
  std::string_view line;
  for (text = trimmed(text.substr(0, 1U << 18U)); !text.empty(); text = trimmed(text.substr(line.size()))) {
    line = text.substr(0, text.find_first_of("\r\n"));
    if (line.front() != '%' && line.front() != '#') break;
  }
  const std::string start = folded(text.substr(0, std::min<std::size_t>(16, text.find_first_of("\r\n"))));
  if (start.starts_with("@relation")) return Format{"", "an ARFF file", "", "arff"};
  if (start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml") ||
      start.starts_with("<table")) {
    return Format{"", "a web page or XML", "download the raw data file, or save the table as CSV"};
  }
  if (start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[[") || start == "{" ||
      start == "[") {
    return Format{"", "JSON", "convert it in Python: pandas.read_json(FILE).to_csv('data.csv', index=False)"};
  }
  if (!text.empty() && is_libsvm_line(line.substr(0, 1000)))
    return Format{"", "in LIBSVM's format", "", "libsvm"};
  return std::nullopt;
}

void refuse_format(const Input& input, const std::optional<Format>& format, std::string_view plugin) {
  if (!format || format->plugin == plugin) return;
  throw InputError(
      {input.file}, fmt::format("the file is {}, which the plugin {} does not read", format->name, plugin),
      format->plugin.empty()
          ? std::string(format->remedy)
          : fmt::format(
                "write {{{0}: {{path: FILE}}}} in the config, or --set format={0} on the command line",
                format->plugin));
}

}  // namespace

void refuse_other_format(const Input& input, std::string_view plugin) {
  if (input.bytes.empty()) throw InputError({input.file}, "the file is empty");
  refuse_format(input, binary_format(input.bytes), plugin);
}

Input text_for(std::string_view plugin, Input input, const std::string& encoding) {
  refuse_other_format(input, plugin);
  Input text = decode_text(std::move(input), encoding);
  const std::string_view start = text.bytes.substr(0, 1024);
  const auto controls =
      std::count_if(start.begin(), start.end(), [](char byte) { return byte > 0 && byte < '\t'; });
  if (controls > 8)
    throw InputError({text.file}, "the file is not text, and its format is not recognised",
                     "save the table as CSV");
  refuse_format(text, text_format(text.bytes), plugin);
  return text;
}

std::string text_parameter(Parameters& parameters, std::string name, std::string help) {
  const Value value =
      parameters.value({.name = std::move(name), .type = Parameter::Type::text, .help = std::move(help)});
  return value.is_null() ? "" : value.text();
}

std::string encoding_parameter(Parameters& parameters) {
  return text_parameter(parameters, "encoding",
                        "The text's encoding, such as windows-1252; by default detected");
}

}  // namespace cleave::files
