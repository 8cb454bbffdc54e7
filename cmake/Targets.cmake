# The settings that Gabbro's targets share.

string(REGEX REPLACE "[;, ]" "" gabbro_letters "${GABBRO_PRECISIONS}")
if(NOT gabbro_letters MATCHES "^[sdcz]+$")
  message(FATAL_ERROR "GABBRO_PRECISIONS is '${GABBRO_PRECISIONS}' but must be made of the letters s, d, c and z")
endif()
string(REGEX MATCHALL "." gabbro_precisions "${gabbro_letters}")
list(REMOVE_DUPLICATES gabbro_precisions)
list(JOIN gabbro_precisions "" gabbro_letters)

string(REPLACE c s gabbro_real_precisions "${gabbro_precisions}")
string(REPLACE z d gabbro_real_precisions "${gabbro_real_precisions}")
list(REMOVE_DUPLICATES gabbro_real_precisions)

# The double precisions whose single ones are built too.
set(gabbro_mixed_precisions "")
foreach(pair "d;s" "z;c")
  list(POP_FRONT pair double single)
  if(double IN_LIST gabbro_precisions AND single IN_LIST gabbro_precisions)
    list(APPEND gabbro_mixed_precisions ${double})
  endif()
endforeach()

foreach(device SYCL OPENMPTARGET OPENACC)
  if(Kokkos_ENABLE_${device})
    message(FATAL_ERROR "This Kokkos runs on ${device}. Gabbro has backends for CUDA, HIP and the host.")
  endif()
endforeach()
if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE)
  message(FATAL_ERROR "Gabbro is compiled as C++, so its Kokkos needs Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE=OFF.")
endif()

get_target_property(gabbro_kokkos_is_installed Kokkos::kokkos IMPORTED)

# The folder in backends/ that serves this Kokkos' GPU, if it has one.
set(gabbro_gpu "")
if(Kokkos_ENABLE_CUDA)
  set(gabbro_gpu cuda)
elseif(Kokkos_ENABLE_HIP)
  set(gabbro_gpu hip)
endif()

function(gabbro_set_warnings target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  set(warnings -Wall -Wextra $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:-Werror>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-Wshadow>"
                                           "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${warnings}>")
  # Kernels join conditions with & where && would be a branch.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>:-Wno-bitwise-instead-of-logical>)
endfunction()

# Lets a target include its backend's headers by their plain names, and any other's as <folder/name>.
function(gabbro_include_backend target scope backend)
  target_include_directories(${target} ${scope} "${PROJECT_SOURCE_DIR}/backends/${backend}"
                                                "${PROJECT_SOURCE_DIR}/backends")
endfunction()

# gabbro_add_unit(<target> <name> <file or pattern>... [EXCEPT <regular expression>])
# Adds sources that are compiled as one translation unit, since parsing Kokkos takes longer than compiling most files.
# Their private names must differ, and none may call a routine of the unit for another backend or scalar.
function(gabbro_add_unit target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXCEPT "")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "/(${arg_EXCEPT})\\.cpp$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${name})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GABBRO_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  # GCC takes an included source for a header, and so warns of its unnamed namespaces.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# Makes an object library of these sources, and makes that a part of `gabbro_library`.
set(gabbro_library gabbro)
function(gabbro_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE gabbro_headers)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  gabbro_set_warnings(${target})
  target_sources(${gabbro_library} PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# Tells the preprocessor which scalar an interface is compiled for, since its names depend on that.
function(gabbro_name_scalar target letter)
  target_compile_definitions(${target} PRIVATE GABBRO_PRECISION=${letter} GABBRO_IS_COMPLEX=$<IN_LIST:${letter},c$<SEMICOLON>z>
                                               GABBRO_IS_DOUBLE=$<IN_LIST:${letter},d$<SEMICOLON>z>)
endfunction()

# gabbro_add_backend(<folder> ARCHITECTURE <words> [BLAS <name> <source>])
# Compiles the algorithms for one backend, with the flags of the interface library gabbro_<folder>_settings.
function(gabbro_add_backend backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARCHITECTURE;BLAS")
  list(POP_FRONT arg_BLAS blas_name)
  list(JOIN arg_ARCHITECTURE " " architecture)
  set(settings gabbro_${backend}_settings)
  gabbro_include_backend(${settings} INTERFACE ${backend})
  target_compile_definitions(${settings} INTERFACE GABBRO_HAS_VENDOR_BLAS=$<BOOL:${blas_name}>)

  set(src "${PROJECT_SOURCE_DIR}/src")
  string(REGEX REPLACE "cuda|hip" gpu kind ${backend})
  gabbro_add_objects(gabbro_${backend})
  gabbro_add_unit(gabbro_${backend} runtime "${src}/runtime/*.cpp" "${src}/batched/screen.cpp" "${src}/batched/conformity.cpp"
                  "${PROJECT_SOURCE_DIR}/backends/${kind}/stream.cpp" ${arg_BLAS} EXCEPT "checks|overlap|version")
  gabbro_add_unit(gabbro_${backend} schedule "${src}/distributed/schedule/*.cpp" "${src}/distributed/grid/grid.cpp"
                  "${src}/distributed/offload/job.cpp")
  target_link_libraries(gabbro_${backend} PRIVATE ${settings})
  configure_file("${PROJECT_SOURCE_DIR}/cmake/names.hpp.in" names.hpp)
  target_include_directories(gabbro_${backend} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  foreach(letter IN LISTS gabbro_precisions)
    set(target gabbro_${backend}_${letter})
    set(left_out "print")
    if(letter MATCHES "[sc]")
      string(APPEND left_out "|convert")
    endif()
    if(backend STREQUAL "host")
      string(APPEND left_out "|transfer|gram")
    endif()
    gabbro_add_objects(${target})
    gabbro_add_unit(${target} kernels "${src}/kernels/batch/*.cpp")
    gabbro_add_unit(${target} blas "${src}/dense/blas/*.cpp" "${src}/dense/helpers/*.cpp" EXCEPT ${left_out})
    gabbro_add_unit(${target} solvers "${src}/dense/cholesky/*.cpp" "${src}/dense/lu/*.cpp" "${src}/dense/ldl/*.cpp"
                    "${src}/dense/inverse/*.cpp" EXCEPT "block|sweep")
    if(kind STREQUAL "gpu")
      gabbro_add_unit(${target} lu_blocks "${src}/dense/lu/block.cpp" "${src}/dense/lu/sweep.cpp")
    endif()
    gabbro_add_unit(${target} reflectors "${src}/dense/qr/*.cpp" "${src}/dense/reduce/*.cpp" EXCEPT ${left_out})
    gabbro_add_unit(${target} eig "${src}/dense/eig/*.cpp" EXCEPT checks)
    gabbro_add_unit(${target} svd "${src}/dense/svd/*.cpp" EXCEPT checks)
    if(letter IN_LIST gabbro_mixed_precisions)
      gabbro_add_unit(${target} mixed "${src}/dense/mixed/*.cpp")
    endif()
    gabbro_add_unit(${target} batched "${src}/batched/*.cpp" EXCEPT "screen|conformity|step_arrays|pivoted[a-z_]*")
    gabbro_add_unit(${target} batched_pivoted "${src}/batched/pivoted*.cpp")
    gabbro_add_unit(${target} batched_spectral "${src}/batched/spectral/*.cpp" "${src}/batched/step_arrays.cpp")
    gabbro_add_unit(${target} distributed "${src}/distributed/grid/*.cpp" "${src}/distributed/offload/*.cpp"
                    EXCEPT "checks|grid|job")
    gabbro_add_objects(${target}_band)
    gabbro_add_unit(${target}_band band "${src}/batched/band/*.cpp" "${src}/dense/band/*.cpp" EXCEPT checks)
    # Otherwise GCC does not vectorize a step of several tridiagonal systems. It is Clang's default.
    target_compile_options(${target}_band PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-trapping-math>)
    foreach(objects ${target} ${target}_band)
      target_link_libraries(${objects} PRIVATE ${settings})
      target_compile_definitions(${objects} PRIVATE GABBRO_PRECISION=${letter})
    endforeach()
  endforeach()
  # A complex eigensolver needs the real tridiagonal one of its precision.
  foreach(letter IN LISTS gabbro_real_precisions)
    set(target gabbro_${backend}_tridiagonal_${letter})
    gabbro_add_objects(${target})
    gabbro_add_unit(${target} tridiagonal "${src}/dense/eig/tridiagonal/*.cpp")
    target_link_libraries(${target} PRIVATE ${settings})
    target_compile_definitions(${target} PRIVATE GABBRO_PRECISION=${letter})
  endforeach()
endfunction()

# Records that users of a static libgabbro need these libraries too.
function(gabbro_record_libraries)
  gabbro_libraries_of(libraries ${ARGN})
  set_property(TARGET gabbro APPEND PROPERTY GABBRO_VENDOR_LIBRARIES ${libraries})
endfunction()

# The same for the targets of a package, which is looked for first where it is now.
function(gabbro_depend_on package location)
  gabbro_record_libraries(${ARGN})
  set_property(TARGET gabbro APPEND PROPERTY GABBRO_DEPENDENCIES ${package})
  set_property(TARGET gabbro PROPERTY GABBRO_LOCATION_OF_${package} "${location}")
endfunction()
