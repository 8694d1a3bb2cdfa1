#pragma once

#include "output/text_table.hpp"
#include "registry/registry.hpp"

#include <ostream>
#include <string>

namespace cleave {

// Every plugin, with its summary.
void print_catalogue(std::ostream& out, const Registry& registry, TableFormat format);

// The parameters of one plugin. Throws InputError if there is none of that name.
void print_parameters(std::ostream& out, const std::string& name, const Registry& registry,
                      TableFormat format);

// The Markdown page of every parameter, which is docs/reference.md for the built-in plugins.
void print_reference(std::ostream& out, const Registry& registry);

}  // namespace cleave
