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
  const std::string ending = folded(file.extension().string());
  if (std::set<std::string_view>{".gif", ".tif", ".tiff", ".webp", ".heic", ".dcm"}.contains(ending)) {
    throw InputError({file}, "images of this kind are not read",
                     "convert them to PNG, as with `mogrify -format png`, and remove the originals");
  }
  return std::count(image_endings.begin(), image_endings.end(), ending) > 0;
}

struct FoundFiles {
  std::set<fs::path> entered;
  std::vector<fs::path> images;
  std::size_t others = 0;

  // Follows links, since class folders are often made of them, but enters no folder twice.
  void collect(const fs::path& folder) {
    if (!entered.insert(fs::canonical(folder)).second) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "__MACOSX") continue;
      if (entry.is_directory()) {
        collect(entry.path());
      } else if (is_image(entry.path())) {
        images.push_back(entry.path());
      } else {
        ++others;
      }
    }
  }
};

// The folder that holds a file at some depth below `root`, or "" if the file is not that deep.
std::string folder_at(const fs::path& root, const fs::path& file, std::ptrdiff_t depth) {
  const fs::path inner = file.lexically_relative(root).parent_path();
  return depth < std::distance(inner.begin(), inner.end()) ? std::next(inner.begin(), depth)->string() : "";
}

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
    if (uses[file.label] == FolderUse::training && !folder_at(root, file.path, 1).empty())
      training_has_classes = true;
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

void apply_split(const fs::path& root, const std::map<std::string, FolderUse>& uses, ImageList& list) {
  // Test images whose classes are kept secret leave the validation images as the test.
  FolderUse tested = FolderUse::validation;
  for (const ImageFile& file : list.files) {
    if (!folder_at(root, file.path, 1).empty() && uses.at(file.label) == FolderUse::test)
      tested = FolderUse::test;
  }
  for (ImageFile& file : list.files) {
    const std::string label = folder_at(root, file.path, 1);
    file.is_test = !label.empty() && uses.at(file.label) == tested;
    file.label = label;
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
  std::sort(found.images.begin(), found.images.end());
  ImageList list;
  for (const fs::path& file : found.images) list.files.push_back({file, folder_at(root, file, 0)});
  if (const auto uses = find_split(root, list); !uses.empty()) apply_split(root, uses, list);
  if (found.others > 0)
    list.notes.push_back(fmt::format("files skipped because they are not images: {}", found.others));
  return list;
}

}  // namespace cleave::files
