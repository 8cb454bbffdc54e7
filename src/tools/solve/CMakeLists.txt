find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The command line and the output, which need no Kokkos.
add_library(gabbro_solve_text STATIC options.cpp plot.cpp report.cpp)
target_include_directories(gabbro_solve_text PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(gabbro_solve_text PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
gabbro_set_warnings(gabbro_solve_text)

add_executable(gabbro-solve)
gabbro_add_unit(gabbro-solve solve *.cpp EXCEPT "options|plot|report")
target_link_libraries(gabbro-solve PRIVATE gabbro_solve_text gabbro::sparse)
gabbro_set_warnings(gabbro-solve)
