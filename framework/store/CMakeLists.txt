find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(SQLiteCpp REQUIRED GLOBAL)

cleave_add_layer(store)
target_link_libraries(cleave_store
  PUBLIC cleave_engine cleave_output
  PRIVATE SQLiteCpp SQLite::SQLite3)

# Each script, as a string literal.
foreach(script schema views from_format_1 from_format_2)
  file(READ ${script}.sql sql)
  file(CONFIGURE OUTPUT generated/${script}.inc CONTENT "R\"sql(@sql@)sql\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sql)
endforeach()
target_include_directories(cleave_store PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
