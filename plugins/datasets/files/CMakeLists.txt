find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_library(JPEG_LIBRARY jpeg REQUIRED)

cleave_add_builtin_plugin(files)
target_include_directories(cleave_files SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR})
target_include_directories(cleave_files PRIVATE ../readers)
target_link_libraries(cleave_files PRIVATE ${STB_LIBRARY} ${EXIF_LIBRARY} ${JPEG_LIBRARY} ${CMAKE_DL_LIBS})
