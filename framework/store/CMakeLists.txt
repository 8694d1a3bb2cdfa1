find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(SQLiteCpp REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED)

cleave_add_layer(store)
target_link_libraries(cleave_store
  PUBLIC cleave_engine cleave_output
  PRIVATE SQLiteCpp SQLite::SQLite3 nlohmann_json::nlohmann_json)

# The schema, as a string literal.
file(READ schema.sql schema)
file(CONFIGURE OUTPUT generated/schema.inc CONTENT "R\"sql(@schema@)sql\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.sql)
target_include_directories(cleave_store PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
