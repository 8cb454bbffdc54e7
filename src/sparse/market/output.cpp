#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <gabbro/detail/require.hpp>
#include <gabbro/detail/sparse_output.hpp>
#include <random>
#include <utility>

namespace gabbro::detail::market {
namespace {

/// The descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, or -1. Replacing that file, or
/// opening it anew, would lose what else is written to it.
int descriptor_behind(const std::filesystem::path& path) {
  struct stat file {
  }, stream{};
  if (stat(path.c_str(), &file) != 0) return -1;
  int named = -1;
  const std::string name = path.filename();
  if (std::error_code is_missing; std::filesystem::equivalent(path.parent_path(), "/dev/fd", is_missing))
    std::from_chars(name.data(), name.data() + name.size(), named);
  for (const int descriptor : {named, STDOUT_FILENO, STDERR_FILENO}) {
    if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino)
      return descriptor;
  }
  return -1;
}

}  // namespace

bool Output::has_draft(const std::string& path) {
  struct stat file {};
  return stat(path.c_str(), &file) != 0 || (S_ISREG(file.st_mode) && descriptor_behind(path) < 0);
}

Output::Output(const std::string& path) : path_(path), target_(path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (const int inherited = descriptor_behind(path); inherited >= 0) {
    std::fflush(stdout);  // What has been printed comes first.
    descriptor_ = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
  } else if (!has_draft(path)) {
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
