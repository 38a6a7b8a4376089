cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

set(KALAH_GIT_URL "" CACHE STRING "Build kalah from this repository; if empty, use the installed one")
if(KALAH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(kalah GIT_REPOSITORY ${KALAH_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(kalah)
else()
  find_package(kalah 1 REQUIRED)
endif()

add_executable(example main.cpp)
target_link_libraries(example PRIVATE kalah::kalah)
