find_package(doctest 2.4.9 REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_executable(kalah_tests ${unit_tests} ${support})
target_include_directories(kalah_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kalah_tests PRIVATE kalah_app kalah_c doctest::doctest)
# The tests' own code is not hot, and optimising it would double the time of a build.
target_compile_options(kalah_tests PRIVATE -O0)
set_source_files_properties(support/naive.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(support/files.cpp PROPERTIES
                            COMPILE_DEFINITIONS KALAH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(naive naive_main.cpp support/naive.cpp)
target_include_directories(naive PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

# The least that the sanitizers have to build.
add_executable(kalah_race_tests EXCLUDE_FROM_ALL search/parallel_test.cpp
               estimate/lookahead_test.cpp support/main.cpp)
add_executable(kalah_core_tests EXCLUDE_FROM_ALL game/rules_test.cpp files/files_test.cpp
               solve/property_test.cpp search/tables_test.cpp search/bulk_prover_test.cpp
               ${support})
foreach(target kalah_race_tests kalah_core_tests)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE kalah_internal doctest::doctest)
endforeach()
add_subdirectory(fuzz)

# The cases that need a file of published results have an entry of their own, which can be skipped.
set(published starts.tsv irving-games.tsv kalah63-probes.tsv cmancala-book.tsv fairkalah.tsv)
set(no_cases "test cases: +0 ")
foreach(name ${published})
  add_test(NAME published/${name} COMMAND kalah_tests --test-suite=${name})
  set_tests_properties(published/${name} PROPERTIES LABELS unit SKIP_REGULAR_EXPRESSION ${no_cases})
endforeach()
list(JOIN published , published)

# For the rest, one CTest entry a file.
foreach(source ${unit_tests})
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  add_test(NAME ${name} COMMAND kalah_tests --source-file=*/tests/${name}
                                            --test-suite-exclude=${published})
  set_tests_properties(${name} PROPERTIES LABELS unit FAIL_REGULAR_EXPRESSION ${no_cases})
endforeach()

# These drive the built programs as a user would. A file has passed only if all of its tests ran.
file(GLOB program_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/test_*.py)
foreach(name ${program_tests})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name} -v)
  set_tests_properties(${name} PROPERTIES LABELS program SKIP_REGULAR_EXPRESSION "\nOK \\(skipped="
                       ENVIRONMENT KALAH_BUILD=${PROJECT_BINARY_DIR})
endforeach()
