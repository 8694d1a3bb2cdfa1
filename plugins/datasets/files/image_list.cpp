#include "image_list.hpp"

#include <cleave/cells.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace cleave::files {
namespace {

namespace fs = std::filesystem;

bool is_image(const fs::path& file) {
  static const std::set<std::string_view> unread{".gif", ".tif", ".tiff", ".webp", ".heic", ".dcm"};
  const std::string ending = folded(file.extension().native());
  if (unread.contains(ending)) {
    throw InputError({file}, "images of this kind are not read",
                     "convert them to PNG, as with `mogrify -format png`, and remove the originals");
  }
  return std::ranges::count(image_endings, ending) > 0;
}

std::vector<fs::directory_entry> sorted_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  // Texts compare much sooner than paths.
  std::ranges::sort(entries, {},
                    [](const auto& entry) -> const std::string& { return entry.path().native(); });
  return entries;
}

struct FoundFiles {
  std::set<fs::path> entered;
  std::vector<ImageFile> images;
  std::size_t others = 0;

  // Follows links, since class folders are often made of them, but enters no folder twice. `top` and `second`
  // are the first two folders below the root on the way here, or empty.
  void collect(const fs::path& folder, const std::string& top = "", const std::string& second = "") {
    if (!entered.insert(fs::canonical(folder)).second) return;
    for (const fs::directory_entry& entry : sorted_entries(folder)) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "__MACOSX") continue;
      if (entry.is_directory()) {
        collect(entry.path(), top.empty() ? name : top, top.empty() || !second.empty() ? second : name);
      } else if (is_image(entry.path())) {
        images.push_back({entry.path(), top, second});
      } else {
        ++others;
      }
    }
  }
};

enum class FolderUse { classes, training, validation, test };

// By a word of its name, as in `Train` or `test_set`.
FolderUse use_of_folder(const std::string& name) {
  using enum FolderUse;
  const std::map<std::string, FolderUse> uses{
      {"train", training},        {"training", training}, {"val", validation}, {"valid", validation},
      {"validation", validation}, {"dev", validation},    {"test", test},      {"testing", test}};
  std::string word;
  for (const char letter : folded(name) + " ") {
    if (letter >= 'a' && letter <= 'z') {
      word += letter;
    } else if (const auto found = uses.find(std::exchange(word, {})); found != uses.end()) {
      return found->second;
    }
  }
  return classes;
}

// The use of each top folder, or nothing if they are classes: `train` may also stand beside `plane`.
std::map<std::string, FolderUse> find_split(const fs::path& root, const ImageList& list) {
  std::map<std::string, FolderUse> uses;
  std::map<FolderUse, std::string> examples;
  bool training_has_classes = false;
  for (const ImageFile& file : list.files) {
    if (file.label.empty()) continue;
    if (!uses.contains(file.label)) examples[uses[file.label] = use_of_folder(file.label)] = file.label;
    if (uses[file.label] == FolderUse::training && !file.subfolder.empty()) training_has_classes = true;
  }
  const bool has_others = examples.contains(FolderUse::classes);
  const bool has_pair = examples.contains(FolderUse::training) &&
                        (examples.contains(FolderUse::test) || examples.contains(FolderUse::validation));
  if (has_pair && training_has_classes == has_others) {
    throw InputError({root},
                     has_others
                         ? fmt::format("the folder {} stands beside `train` and `test` folders",
                                       shown(examples[FolderUse::classes]))
                         : "the folders are a split into `train` and `test`, but hold no folders of classes",
                     "name the training images under `path` and the test images under `test`, each in a "
                     "folder for each class");
  }
  if (has_others || !training_has_classes) uses.clear();
  return uses;
}

void apply_split(const std::map<std::string, FolderUse>& uses, ImageList& list) {
  // Test images whose classes are kept secret leave the validation images as the test.
  FolderUse tested = FolderUse::validation;
  for (const ImageFile& file : list.files) {
    if (!file.subfolder.empty() && uses.at(file.label) == FolderUse::test) tested = FolderUse::test;
  }
  for (ImageFile& file : list.files) {
    file.is_test = !file.subfolder.empty() && uses.at(file.label) == tested;
    file.label = file.subfolder;
  }
  for (const auto& [folder, use] : uses) {
    list.notes.push_back(fmt::format("the folder {} holds {} images", shown(folder),
                                     use == tested            ? "test"
                                     : use == FolderUse::test ? "unlabelled"
                                                              : "training"));
  }
}

}  // namespace

ImageList list_images(const fs::path& root) {
  if (!fs::is_directory(root)) return {{{root}}};
  FoundFiles found;
  try {
    found.collect(root);
  } catch (const fs::filesystem_error& error) {
    throw InputError({error.path1()}, "cannot read the folder: " + error.code().message());
  }
  if (found.images.empty()) {
    throw InputError({root}, "the folder holds no PGM, PPM, PNG, JPEG or BMP files",
                     "name a folder that has a folder of images for each class, or a data file");
  }
  ImageList list{std::move(found.images)};
  if (const auto uses = find_split(root, list); !uses.empty()) apply_split(uses, list);
  if (found.others > 0)
    list.notes.push_back(fmt::format("files skipped because they are not images: {}", found.others));
  return list;
}

}  // namespace cleave::files
