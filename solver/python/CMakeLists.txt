find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# Of report/, only the text: it needs no further library.
pybind11_add_module(_core NO_EXTRAS module.cpp session.cpp
                    ../report/board.cpp ../report/pie.cpp ../report/text.cpp ../report/words.cpp)
target_link_libraries(_core PRIVATE kalah_internal)
install(TARGETS _core DESTINATION kalah)
