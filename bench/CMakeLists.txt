if(NOT KALAH_PROGRAMS)
  message(FATAL_ERROR "KALAH_BENCH needs KALAH_PROGRAMS")
endif()
find_package(benchmark REQUIRED)


add_executable(kalah_bench cases.cpp)
target_link_libraries(kalah_bench PRIVATE kalah_internal benchmark::benchmark)

add_executable(kalah_match match.cpp)
target_link_libraries(kalah_match PRIVATE kalah_cli)

file(GLOB train_sources CONFIGURE_DEPENDS train/*.cpp)
add_executable(kalah_train ${train_sources})
target_link_libraries(kalah_train PRIVATE kalah_internal)
# Fused multiply-adds round differently, and would make the weights depend on the processor.
target_compile_options(kalah_train PRIVATE -ffp-contract=off -fno-math-errno)
