#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <core/require.hpp>
#include <cstring>
#include <filesystem>
#include <market/output.hpp>
#include <random>
#include <utility>

namespace gabbro::detail::market {

Output::Output(const std::string& path) : path_(path), target_(path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    if (exists) target_ = std::filesystem::canonical(path);  // A link stays one.
    const std::string draft = std::filesystem::path(target_).replace_filename(
        sentence(".gabbro-", std::random_device()(), ".part"));
    descriptor_ = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) draft_ = draft;
    if (descriptor_ >= 0 && exists) fchmod(descriptor_, old.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
  file_ = gzdopen(dup(descriptor_), std::filesystem::path(path).extension() == ".gz" ? "wb" : "wbT");
  if (file_ == nullptr) fail();
}

Output::~Output() { discard(); }

void Output::write(std::string_view text) {
  if (gzfwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void Output::commit() {
  if (gzclose(std::exchange(file_, nullptr)) != Z_OK) fail();
  if (!draft_.empty() && (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0)) fail();
  draft_.clear();
}

void Output::discard() {
  if (file_ != nullptr) gzclose(std::exchange(file_, nullptr));
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (!draft_.empty()) unlink(std::exchange(draft_, "").c_str());
}

void Output::fail() {
  const std::string cause = std::strerror(errno);
  discard();
  throw Error(sentence(path_, ": it cannot be written: ", cause));
}

}  // namespace gabbro::detail::market
