#pragma once

#include <cleave/input.hpp>
#include <cleave/registrar.hpp>

#include <string_view>

namespace cleave::files {

// Refuses content that is plainly not for the named plugin, and says what to do with it.
void refuse_other_format(const Input& input, std::string_view plugin);

// The content as UTF-8, for a plugin that reads text.
Input text_for(std::string_view plugin, Input input, const std::string& encoding);

// These declare a parameter, which is empty unless set.
std::string text_parameter(Parameters& parameters, std::string name, std::string help);
std::string encoding_parameter(Parameters& parameters);

void add_csv(Registrar& registry);
void add_arff(Registrar& registry);
void add_libsvm(Registrar& registry);
void add_arrays(Registrar& registry);
void add_images(Registrar& registry);
void add_xlsx(Registrar& registry);
void add_mat(Registrar& registry);
void add_statistics(Registrar& registry);

}  // namespace cleave::files
