#include "reading.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <cmath>
#include <map>

namespace cleave::testing {
namespace {

struct Archives : Reading {
  Archives() { write("y.txt", "a\nb\na\nb\n"); }

  static std::string sample(const std::string& name) {
    return read_file(source_path("tests/plugins/datasets/samples") / name);
  }

  using Arrays = std::map<std::string, Numbers>;

  std::string archive(const std::string& format, const Arrays& arrays) const {
    const auto npy = [](const std::string& type, const std::string& shape, std::string_view data) {
      const std::string header =
          fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}\n", type, shape);
      return fmt::format("\x93NUMPY\1{0}{1}{0}{2}{3}", '\0', static_cast<char>(header.size()), header, data);
    };
    std::map<std::string, std::string> members;
    if (!format.empty()) members["format.npy"] = npy("|S3", "", format);
    for (const auto& [name, numbers] : arrays) {
      members[name + ".npy"] = npy("<f8", std::to_string(numbers.size()),
                                   {reinterpret_cast<const char*>(numbers.data()), 8 * numbers.size()});
    }
    zip_t* const zip = zip_open((*this / "made.zip").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : members)
      zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
    zip_close(zip);
    return read("made.zip");
  }

  Table npz(const std::string& bytes) const { return load("t.npz", bytes, {"labels=@y.txt"}); }
};

}  // namespace

TEST_CASE_METHOD(Archives, "SciPy's sparse matrices stay sparse, in any of their layouts") {
  const std::string name = GENERATE("csr.npz", "csc.npz", "coo.npz", "wide.mat");
  const Table table = name.ends_with("npz") ? npz(sample(name)) : load(name, sample(name));
  REQUIRE(table.values.sparse() != nullptr);
  const SparseRows::Cells& cells = table.values.sparse()->cells();
  CHECK(table.values.columns() == 300);
  CHECK(cells.starts == std::vector<std::size_t>{0, 2, 3, 3, 4});
  CHECK(cells.columns == std::vector<std::uint32_t>{0, 299, 7, 1});
  CHECK(cells.values == Numbers{1, 2, 7, 5});
}

TEST_CASE_METHOD(Archives, "A .npz file whose arrays disagree is refused") {
  Arrays arrays{{"shape", {4, 2}},   {"data", {1, 2}}, {"indptr", {0, 1, 1, 2, 2}},
                {"indices", {1, 0}}, {"row", {0, 2}},  {"col", {1, 0}}};
  for (const char* format : {"csr", "coo"})
    CHECK(cells_of(npz(archive(format, arrays))) == Numbers{0, 1, 0, 0, 2, 0, 0, 0});
  const auto [format, name, numbers, message] = GENERATE(
      table<std::string, std::string, Numbers, std::string>({{"csr", "indices", {2, 0}, "do not fit"},
                                                             {"csr", "indices", {-1, 0}, "do not fit"},
                                                             {"csr", "indices", {1}, "do not fit"},
                                                             {"csr", "indptr", {0, 2, 1, 2, 2}, "do not fit"},
                                                             {"csr", "indptr", {0, 1, 1, 2, 3}, "do not fit"},
                                                             {"csc", "indptr", {0, 1, 1, 2, 2}, "do not fit"},
                                                             {"coo", "row", {0, 4}, "do not fit"},
                                                             {"coo", "shape", {1e9, 2}, "not fit"},
                                                             {"csr", "shape", {4, 2e9}, "limit of 5000000"},
                                                             {"csr", "data", {1, HUGE_VAL}, "infinite"},
                                                             {"bsr", "data", {1, 2}, ".tocsr()"},
                                                             {"", "X", {1, 2}, "unzip it"}}));
  arrays[name] = numbers;
  CHECK_THROWS_WITH(npz(archive(format, arrays)), Contains("t.npz") && Contains(message));
}

TEST_CASE_METHOD(Archives, "A .npz file with a changed or missing byte is refused") {
  std::string bytes = sample("coo.npz");
  CHECK_THROWS_WITH(npz(bytes.substr(0, bytes.size() - 30)), Contains("cut short"));
  bytes[bytes.find("NUMPY") + 130] ^= 1;
  CHECK_THROWS_WITH(npz(bytes), Contains("damaged"));
}

}  // namespace cleave::testing
