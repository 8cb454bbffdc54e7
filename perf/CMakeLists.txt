find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(LAPACK REQUIRED)

# The command line and the output, which need no Kokkos.
add_library(gabbro_tester_text STATIC options.cpp report.cpp)
target_include_directories(gabbro_tester_text PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(gabbro_tester_text PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
gabbro_set_warnings(gabbro_tester_text)

file(GLOB routines CONFIGURE_DEPENDS routines/*.cpp)
add_executable(gabbro-tester main.cpp generate.cpp operand.cpp probe.cpp ${routines})
target_link_libraries(gabbro-tester PRIVATE gabbro::gabbro gabbro_tester_text LAPACK::LAPACK)
gabbro_set_warnings(gabbro-tester)
install(TARGETS gabbro-tester)

if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(gabbro-tester PRIVATE "${PROJECT_SOURCE_DIR}/backends/cuda/peers.cpp")
  target_include_directories(gabbro-tester PRIVATE "${PROJECT_SOURCE_DIR}/backends")
  target_link_libraries(gabbro-tester PRIVATE CUDA::cublas CUDA::cusolver)
endif()
