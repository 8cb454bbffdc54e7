#include "lookup.hpp"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

namespace gabbro::drop_in {
namespace {

const void* library_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    if (*library->dlpi_name != '\0')
      static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

/// RTLD_NEXT misses a LAPACK that was loaded with RTLD_LOCAL, as Python's modules load theirs. The library
/// that has the symbol stays open, so that the program cannot unload it.
void* find_in_any_library(const char* symbol) {
  static const char in_drop_in = 0;
  for (const std::string& path : loaded_libraries()) {
    void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* const found = dlsym(library, symbol);
    if (found != nullptr && library_of(found) != library_of(&in_drop_in)) return found;
    dlclose(library);
  }
  return nullptr;
}

}  // namespace

void* find_in_program(const char* symbol) {
  if (void* const next = dlsym(RTLD_NEXT, symbol)) return next;
  void* const found = find_in_any_library(symbol);
  dlerror();  // The program must not find the search's failures there.
  return found;
}

}  // namespace gabbro::drop_in
