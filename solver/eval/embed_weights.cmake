# Writes each weights file as an entry {"name", "low bytes", "high bytes"} for weights.cpp to
# include. Kept apart, the two halves of the 16-bit weights make a download a tenth smaller.
function(kalah_embed_weights output)
  file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/weights/*.bin)
  if(EMSCRIPTEN)
    list(FILTER files EXCLUDE REGEX "/wide-(standard-.|avalanche-7)")  # They would add a megabyte.
  endif()
  set(entries "{{}, {}, {}},\n")
  foreach(path ${files})
    get_filename_component(game ${path} NAME_WE)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..).." "\\\\x\\1" low "${bytes}")
    string(REGEX REPLACE "..(..)" "\\\\x\\1" high "${bytes}")
    string(APPEND entries "{\"${game}\"sv, \"${low}\"sv, \"${high}\"sv},  // NOLINT: NULs\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  file(GENERATE OUTPUT ${output} CONTENT "${entries}")
endfunction()
