// A folder of a test's own.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace gabbro::test {

class Folder {
 public:
  Folder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder can be made");
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  auto size() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

  /// Returns its path.
  std::string file(const std::string& text) const {
    std::ofstream(*this / "a.mtx", std::ios::binary) << text;
    return *this / "a.mtx";
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "gabbro-XXXXXX";
};

inline std::string text_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace gabbro::test
