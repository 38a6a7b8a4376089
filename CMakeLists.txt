cmake_minimum_required(VERSION 3.22)
project(kalah VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "An exact solver of Kalah and its mancala relatives")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(KALAH_PROGRAMS "Build the kalah and solve programs" ${PROJECT_IS_TOP_LEVEL})
option(KALAH_TESTS "Build the tests (needs doctest)" OFF)
option(KALAH_BENCH "Build the benchmarks and the trainer (needs Google Benchmark)" OFF)
option(KALAH_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${KALAH_WERROR}>:-Werror>)

add_subdirectory(solver)
if(KALAH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KALAH_BENCH)
  add_subdirectory(bench)
endif()
