cmake_minimum_required(VERSION 3.16)
project(InstepExamples C)

# To use Instep in a project of your own, copy from here to the next comment and set INSTEP_DIR.
get_filename_component(INSTEP_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
add_library(instep SHARED IMPORTED)
target_include_directories(instep INTERFACE "${INSTEP_DIR}/include")
if(WIN32)
  set_target_properties(instep PROPERTIES
    IMPORTED_LOCATION "${INSTEP_DIR}/lib/windows-x64/instep.dll"
    IMPORTED_IMPLIB "${INSTEP_DIR}/lib/windows-x64/instep.lib")
elseif(APPLE)
  set_target_properties(instep PROPERTIES
    IMPORTED_LOCATION "${INSTEP_DIR}/lib/macos/libinstep.dylib"
    IMPORTED_SONAME "@rpath/libinstep.dylib")
else()
  set_target_properties(instep PROPERTIES
    IMPORTED_LOCATION "${INSTEP_DIR}/lib/linux-x64/libinstep.so")
endif()

# The games.
if(NOT EXISTS "${INSTEP_DIR}/lib")
  message(FATAL_ERROR "This builds against the C SDK. In a checkout, run `cargo xtask demo`.")
endif()
foreach(game outposts arena)
  file(GLOB sources CONFIGURE_DEPENDS common/*.c ${game}/*.c)
  add_executable(${game} ${sources})
  target_compile_features(${game} PRIVATE c_std_99)
  target_link_libraries(${game} PRIVATE instep $<$<NOT:$<PLATFORM_ID:Windows>>:m>)

  # The library goes beside the game and is found there, so the two can be moved together.
  set_target_properties(${game} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
endforeach()
add_custom_command(TARGET outposts POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different
    "$<TARGET_FILE:instep>" "$<TARGET_FILE_DIR:outposts>"
  VERBATIM)
add_dependencies(arena outposts)
