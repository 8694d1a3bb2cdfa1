#include "output/gnuplot.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

namespace cleave {
namespace {

// Where gnuplot works, so that its commands hold no path.
class DrawingFolder {
 public:
  DrawingFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "cleave-plot-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
      throw GnuplotError(fmt::format("cannot make {} to draw in: {}", pattern, std::strerror(errno)));
    }
    path_ = pattern;
  }
  DrawingFolder(const DrawingFolder&) = delete;
  DrawingFolder& operator=(const DrawingFolder&) = delete;
  ~DrawingFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  std::string read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return content.str();
  }

 private:
  std::filesystem::path path_;
};

std::string terminal_command(const Plot& plot, FigureFormat format) {
  if (format == FigureFormat::svg) {
    return fmt::format(
        "set terminal svg size {},{} fixed noenhanced font 'Helvetica,13' rounded background 'white'\n",
        plot.width, plot.height);
  }
  return fmt::format(
      "set terminal pdfcairo size {}in,{}in noenhanced font 'Helvetica,13' fontscale 0.56 pointscale 1.15 "
      "rounded\n",
      plot.width / 96.0, plot.height / 96.0);
}

void run_gnuplot(const DrawingFolder& folder) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "errors", O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  std::array<std::string, 3> words = {"gnuplot", "--default-settings", "script"};
  const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw GnuplotError(fmt::format(
        "figures need gnuplot, which did not start ({}). On Debian or Ubuntu: sudo apt install gnuplot-nox",
        std::strerror(error)));
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw GnuplotError("gnuplot failed (version 5.4 or later is needed): " + folder.read("errors"));
  }
}

}  // namespace

FigureFormat figure_format(std::string_view name) {
  std::string word(name.substr(name.starts_with('.') ? 1 : 0));
  std::transform(word.begin(), word.end(), word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (word == "svg") return FigureFormat::svg;
  if (word == "pdf") return FigureFormat::pdf;
  throw InputError(fmt::format("a figure is saved as svg or pdf, not as '{}'", name));
}

std::string_view extension_of(FigureFormat format) { return format == FigureFormat::svg ? ".svg" : ".pdf"; }

std::vector<std::string> draw(std::span<const Plot> plots, FigureFormat format) {
  if (plots.empty()) return {};
  const DrawingFolder folder;
  std::ofstream script(folder.path() / "script", std::ios::binary);
  script << "set encoding utf8\n";
  for (std::size_t i = 0; i < plots.size(); ++i) {
    script << terminal_command(plots[i], format) << "set output '" << i << "'\n"
           << plots[i].script() << "unset output\n";
  }
  if (!script.flush()) throw GnuplotError(fmt::format("cannot write in {}", folder.path().string()));
  run_gnuplot(folder);
  std::vector<std::string> files;
  for (std::size_t i = 0; i < plots.size(); ++i) files.push_back(folder.read(std::to_string(i)));
  return files;
}

}  // namespace cleave
