option(CLEAVE_RACES "Also test the shared caches under ThreadSanitizer" OFF)
if(NOT CLEAVE_RACES)
  return()
endif()

# ThreadSanitizer cannot see how the system's oneTBB orders its tasks, and would report them all. So the samples
# are compiled again here, on plain threads and locks.
set(sdk "${PROJECT_SOURCE_DIR}/framework/sdk")
file(GLOB sources CONFIGURE_DEPENDS "${sdk}/src/*/*.cpp")
list(FILTER sources EXCLUDE REGEX "/src/(reading|solvers)/[^/]*$|/(parallel|threads).cpp$")

add_library(cleave_raced STATIC ${sources})
set_target_properties(cleave_raced PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # linted as part of the SDK
target_include_directories(cleave_raced PUBLIC . "$<TARGET_PROPERTY:cleave_sdk,INCLUDE_DIRECTORIES>")
target_compile_definitions(cleave_raced PUBLIC "$<TARGET_PROPERTY:cleave_sdk,INTERFACE_COMPILE_DEFINITIONS>")
# The choice between a function's clones would run before the sanitizer has started.
target_compile_options(cleave_raced PUBLIC -fsanitize=thread PRIVATE "-Dtarget_clones(...)=")
target_link_options(cleave_raced PUBLIC -fsanitize=thread)
target_link_libraries(cleave_raced PUBLIC fmt::fmt ${OPENBLAS_LIBRARY} ${XXHASH_LIBRARY})

cleave_add_test(races cleave_raced)
add_test(NAME races_are_seen COMMAND test_races [planted])
set_tests_properties(races races_are_seen PROPERTIES ENVIRONMENT OPENBLAS_NUM_THREADS=1)
set_tests_properties(races_are_seen PROPERTIES PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
